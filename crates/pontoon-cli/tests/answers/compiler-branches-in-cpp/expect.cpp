#include "case.hpp"
#include <iostream>
using namespace lib;

int main() {
    std::cout << int(Width::Wide) << ' ' << IntLimits::lanes << ' ' << Engine::ratio << ' ' << Engine::Spare << '\n';
    std::cout << Engine().mix() << ' ' << Engine().mix(LANES, USUAL, 7) << '\n';
    std::string first = Engine::name().substr(0, Engine::name().size() - 1);
    std::cout << Engine::name() << ' ' << Engine::name(first, 8) << '\n';
}
