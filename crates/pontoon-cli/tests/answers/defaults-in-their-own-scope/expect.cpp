#include "case.hpp"
#include <iostream>

int main() {
    for (int plain : {inner::outer_name(), inner::both_names(), early_overload(), early_macros(), Holder::mixed(),
                      SmallBox::sized(), commas(), lambda(), declared_twice()})
        std::cout << plain << ' ' << plain + 1 << '\n';
    std::cout << text() << ' ' << line() << '\n';
    std::cout << seventy() << ' ' << seventy() + 5 + 1000 * (7 - 4) << '\n';
}
