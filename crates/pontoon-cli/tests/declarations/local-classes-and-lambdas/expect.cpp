#include "case.hpp"
#include <iostream>

int main() {
    auto count = mill::counter();
    count();
    std::cout << mill::divide(7, 2).remainder << " " << mill::greeter("owl")("hello") << " " << count() << "\n";
    mill::Sack sack;
    std::cout << sack.measure()() << " " << sack.tag().text() << " " << mill::split(2.5).rest << "\n";
}
