#include "case.hpp"

static void show(const char *format, va_list arguments) { std::puts(formatted(format, arguments).c_str()); }

struct Shown : Logger {
    void log(const char *format, va_list arguments) override { show(format, arguments); }
};

int main() {
    std::printf("%d %ld %d %d %d\n", HIGH, long(WIDE), DIGITS, widened(HIGH), narrowed(250));
    std::printf("%d %.17f\n", is_a_third(THIRD), double(THIRD));
    std::printf("%zu %zu %d %d\n", sizeof(Flags), alignof(Flags), flags().low, flags().high);
    std::printf("%zu\n", sizeof(Lanes));
    std::printf("%g\n", measure([](int times, Box box, float more) { return times * box.all[3] + box.all[0] + more; }));
    with_list(show);
    with_list_in_c(show);
    Shown().greet();
    std::printf("%d\n", first_virtual() == nullptr);
    try {
        jam();
    } catch (const Jam &error) {
        std::printf("%d\n", error.tray);
    }
}
