#pragma once
#include <memory>

namespace lab {

enum { SMALL = 1, LARGE = 2 };

template <class T, int N> struct Fixed {
    T items[N];
    T &operator[](int at) { return items[at]; }
    const T &operator[](int at) const { return items[at]; }
};

struct Spot {
    Spot() : x(0), y(0) {}
    int x, y;
};

class Filter {
public:
    virtual ~Filter() = default;
    void widen(int by) { width += by; }
    int width = 1;
};

class Blur : public Filter {
public:
    static std::shared_ptr<Blur> create(int size) {
        auto blur = std::make_shared<Blur>();
        blur->width = size;
        return blur;
    }
    static std::shared_ptr<Blur> find(int) { return nullptr; }
    void sharpen() { --width; }
};

inline Fixed<int, 3> reversed(const Fixed<int, 3> &three) { return {three[2], three[1], three[0]}; }
inline void brightest(Spot *spot) { spot->y = 7; }

}  // namespace lab
