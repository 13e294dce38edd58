// What the toolkits behind highgui need, and end the process without.
#pragma once
#include <cstdlib>
#include <thread>

namespace __layer {

inline bool has_a_display() {
    for (const char *name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        if (const char *value = std::getenv(name); value && *value) return true;
    return false;
}

// The first thread to ask is that one.
inline bool is_the_thread_of_windows() {
    static const auto first = std::this_thread::get_id();
    return first == std::this_thread::get_id();
}

}  // namespace __layer
