#include "case.hpp"
#include <iostream>

int main() {
    std::cout << area({5, 3}) << " " << area(Point{2, 2}) << "\n";
    Guest owl{"owl", 2, {11}};
    std::cout << bill({"fox", 3, {1, 2}}) << " " << bill(owl) << "\n";
    std::cout << tries({}) << " " << tries({false, 9}) << " " << worth({20, 1}) << "\n";
}
