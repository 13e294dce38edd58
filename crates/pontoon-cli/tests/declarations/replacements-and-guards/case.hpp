#pragma once

namespace shop {

inline int depth = 0;

class Level {
    int before = depth;

public:
    explicit Level(int level) { depth = level; }
    Level(const Level &) = delete;
    ~Level() { depth = before; }
};

struct Cellar : Level {
    Cellar() : Level(-1) {}
};

inline int level() { return depth; }

class Till {
    int cents;

public:
    explicit Till(int cents) : cents(cents) {}
    int share(int heirs = 2) const { return cents / heirs; }
    int total() const { return cents; }
};

inline int operator-(int cents, const Till &till) { return till.total() - cents; }

}  // namespace shop

extern "C" inline int half(int number) { return number / 2; }

namespace mended {
inline shop::Till open(int cents) { return shop::Till(cents < 0 ? 0 : cents); }
inline int share(const shop::Till &till, int heirs) { return heirs ? till.share(heirs) : 0; }
inline int less(int cents, const shop::Till &till) { return cents - till.total(); }
inline int half(int number) { return number >> 1; }
}  // namespace mended
