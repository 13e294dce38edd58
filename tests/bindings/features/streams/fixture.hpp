// Streams as parameters, and as the arguments of callbacks.
#pragma once
#include <functional>
#include <iomanip>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>

namespace io {

inline void count_to(std::ostream &out, int last) {
    for (int number = 1; number <= last; ++number) out << number << ' ';
}
inline long write_line(std::ostream &out, double number) { out << number << std::endl; return out.tellp(); }
inline void write_then_throw(std::ostream &out) { out << "half"; throw std::runtime_error("gave up"); }

inline long sum(std::istream &in) {
    long total = 0;
    for (long number; in >> number;) total += number;
    return total;
}

struct Pair { int first, second; };
inline std::istream &operator>>(std::istream &in, Pair &pair) { return in >> pair.first >> pair.second; }

inline std::unique_ptr<std::ostringstream> rounding_stream() {
    auto stream = std::make_unique<std::ostringstream>();
    *stream << std::setprecision(2);
    return stream;
}
inline std::string text_of(const std::ostringstream &stream) { return stream.str(); }

inline std::string filter(const std::string &text, std::function<void(std::istream &, std::ostream &)> step) {
    std::istringstream in(text);
    std::ostringstream out;
    step(in, out);
    out << '|' << in.rdbuf();
    return out.str();
}

struct Banner {
    virtual ~Banner() = default;
    virtual void show(std::ostream &out) const { out << "base"; }
    void show_twice(std::ostream &out) const { show(out); show(out); }
};

}  // namespace io
