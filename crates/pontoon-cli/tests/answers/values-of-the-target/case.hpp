// What differs between x86-64 and Arm, and between libstdc++ and libc++.
#pragma once
#include <cfloat>
#include <cstdarg>
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <string>

constexpr char HIGH = static_cast<char>(200);
constexpr wchar_t WIDE = static_cast<wchar_t>(-2);
constexpr long double THIRD = 1.0L / 3;
constexpr int DIGITS = LDBL_MANT_DIG;

inline int widened(char letter) { return letter; }
inline char narrowed(int number) { return static_cast<char>(number); }
inline bool is_a_third(long double value) { return value == THIRD; }

// On Arm, a bit-field with no name raises the alignment.
struct Flags {
    char low : 3;
    long : 0;
    char high : 5;
};
inline Flags flags() { return {static_cast<char>(7), static_cast<char>(31)}; }

typedef float Wide __attribute__((vector_size(32)));
struct Lanes {
    char tag;
    Wide wide;
};

// Four doubles travel in registers on Arm, also inside a union.
struct Corner {
    double x, y;
};
union Box {
    Corner corners[2];
    double all[4];
};
inline double measure(double (*area)(int, Box, float)) { return area(2, Box{{{1, 2}, {4, 8}}}, 0.5f); }

// A `va_list` is an array on x86-64, and a struct on Arm.
inline std::string formatted(const char *format, va_list arguments) {
    char text[64];
    std::vsnprintf(text, sizeof text, format, arguments);
    return text;
}
inline void pass(const std::function<void(const char *, va_list)> &to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    to(format, arguments);
    va_end(arguments);
}
inline void with_list(std::function<void(const char *, va_list)> to) { pass(to, "%d %g", 1, 2.5); }
inline void with_list_in_c(void (*to)(const char *, va_list)) { pass(to, "%s %ld", "three", 4L); }

struct Logger {
    virtual void log(const char *format, va_list arguments) = 0;
    virtual ~Logger() = default;
    void greet() {
        pass([this](const char *format, va_list arguments) { log(format, arguments); }, "%g %c", 5.5, 'x');
    }
};

// On Arm, a pointer to the first virtual method starts with a zero.
struct Lamp {
    virtual int level() const { return 3; }
};
inline auto first_virtual() -> int (Lamp::*)() const { return &Lamp::level; }

struct Jam : std::runtime_error {
    Jam() : std::runtime_error("stuck") {}
    int tray = 2;
};
inline void jam() { throw Jam(); }
