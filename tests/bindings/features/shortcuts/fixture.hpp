// What Rust reaches without a wrapper, and what only looks like that.
#pragma once
#include <cstdint>
#include <string>

namespace quick {

enum class Unit : uint8_t { litre, gallon };

struct Point {
    int x, y;
};

class Padding {
public:
    virtual ~Padding() = default;

private:
    long bytes_[3] = {-1, -1, -1};
};

class Tank {
public:
    Tank() : flags_(5) {}
    ~Tank() {}
    int level() const { return level_; }
    void set_level(int level) { this->level_ = level; }
    bool is_open() const noexcept { return open_; }
    void set_open(bool open) noexcept { open_ = open; }
    Unit unit() const { return unit_; }
    const Point &corner() const { return corner_; }
    Point &corner() { return corner_; }
    inline double rate() const;

    long widened() const { return level_; }
    int counted() { return ++level_; }
    unsigned flags() const { return flags_; }
    int by_compiler() const {
#ifdef __clang__
        return level_;
#else
        return spare_;
#endif
    }
    int expected_by_compiler() const;

    int8_t scaled(int8_t by, double more, Unit unit) const noexcept;
    const Point &farther(const Point &other) const noexcept;
    static int made() noexcept;

    short label = 7;

private:
    bool open_ = true;
    Unit unit_ = Unit::gallon;
    unsigned flags_ : 3;
    int level_ = -40, spare_ = 9;
    double rate_ = 0.5;
    Point corner_{3, 4};
};

inline double Tank::rate() const { return rate_; }

// The base does not lie at its start.
class Tower : public Padding, private Tank {
public:
    using Tank::level;
    using Tank::scaled;
    int height() const { return height_; }
    virtual int depth() const { return height_; }
    virtual int floors() const noexcept;

private:
    int height_ = 12;
};

class Silo : public Tower {
public:
    int depth() const override { return -1; }
    int floors() const noexcept override;
};

// Each gives the address of the string that it got.
uintptr_t place_of(const std::string &text) noexcept;
uintptr_t checked_place_of(const std::string &text, int more = 0);
std::string joined(const std::string &first, const std::string &second);

}  // namespace quick
