// The corners of points in time, orderings, atomics, braces and templates that need no rule.
#pragma once
#include <atomic>
#include <chrono>
#include <compare>
#include <ostream>
#include <string>

namespace daily {

using Moment = std::chrono::system_clock::time_point;
using Hour = std::chrono::time_point<std::chrono::system_clock, std::chrono::hours>;
using Short = std::chrono::time_point<std::chrono::system_clock, std::chrono::duration<short>>;

inline Moment limit(bool is_latest) { return is_latest ? Moment::max() : Moment::min(); }
inline bool is_limit(Moment when) { return when == Moment::max() || when == Moment::min(); }
inline Hour last_hour() { return Hour::max(); }
inline int seconds_of(Short when) { return when.time_since_epoch().count(); }
inline std::chrono::steady_clock::time_point now() { return std::chrono::steady_clock::now(); }
inline std::chrono::steady_clock::time_point same(std::chrono::steady_clock::time_point when) { return when; }

class Name {
public:
    Name(std::string first, std::string last) : last_(std::move(last)), first_(std::move(first)) {}
    auto operator<=>(const Name &) const = default;
    std::string first() const { return first_; }
private:
    std::string last_, first_;
};
inline int length(const Name &name) { return name.first().size(); }
inline std::partial_ordering reversed(std::partial_ordering order) { return 0 <=> order; }

struct Tally {
    std::atomic<size_t> hits{0};
    std::atomic<bool> is_open{true};
    size_t hit() { return is_open ? ++hits : 0; }
};
inline std::atomic<int> visits{7};
inline int bump(std::atomic<int> &counter) { return ++counter; }

enum Sign { minus = -1, plus = 1 };
enum class Port : unsigned short { web = 80 };

template <class T> struct Extent {
    Extent(T width, T height, T depth = 1) : volume(width * height * depth) {}
    T volume;
};
template <class T> Extent<T> operator*(const Extent<T> &extent, T times) { return {extent.volume, times}; }
template <class T> std::ostream &operator<<(std::ostream &out, const Extent<T> &it) { return out << it.volume; }
inline long volume(const Extent<long> &extent) { return extent.volume; }

template <class Real = double> Real half() { return Real(1) / 2; }

}  // namespace daily
