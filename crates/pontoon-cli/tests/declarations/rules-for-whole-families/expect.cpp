#include <cstdio>

#include "case.hpp"

int main() {
    auto blur = lab::Blur::create(5);
    blur->widen(lab::LARGE);
    blur->sharpen();
    std::printf("%d %d\n", blur->width, lab::Blur::find(0) == nullptr);
    auto three = lab::reversed({1, 2, 3});
    lab::Spot spot;
    lab::brightest(&spot);
    std::printf("%d %d %d %d %d\n", three[0], three[1], three[2], spot.x, spot.y);
}
