// Calls that allocate nothing in C++, and two that do.
#pragma once
#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace frugal {

struct Point { long x, y; };

class Gauge {
public:
    virtual ~Gauge() = default;
    virtual int read() const { return level_; }
    void raise(int by = 1, int times = 1) { level_ += by * times; }
    const std::string &label() const { return label_; }
    const std::vector<int> &marks() const { return marks_; }
private:
    int level_ = 0;
    std::string label_ = "a label too long to lie inside the string";
    std::vector<int> marks_{1, 2, 3};
};
struct Dial : Gauge {};

inline Point mirrored(Point point) { return {point.y, point.x}; }
inline std::string_view rest(std::string_view text) { return text.substr(1); }
inline std::size_t length(const std::string &text) { return text.size(); }
inline std::optional<int> half(std::optional<int> of) { return of && *of % 2 == 0 ? std::optional(*of / 2) : std::nullopt; }
inline std::tuple<int, double> split(std::pair<int, double> both) { return both; }
inline std::array<int, 3> rotated(std::array<int, 3> a) { return {a[1], a[2], a[0]}; }
inline std::chrono::milliseconds doubled(std::chrono::milliseconds time) { return 2 * time; }
inline int read_shared(std::shared_ptr<Gauge> gauge) { return gauge->read(); }
inline int read_unique(const std::unique_ptr<Gauge> &gauge) { return gauge->read(); }
inline int visit(const std::function<int(int)> &step) { return step(1) + step(2); }
inline int keepable(std::function<int(int)> step) { return step(1); }
inline int quietly(const std::function<int(int)> &step) noexcept { return step(1); }

inline std::shared_ptr<Gauge> shared_gauge() { return std::make_shared<Gauge>(); }
inline std::string letter() { return "x"; }

}  // namespace frugal
