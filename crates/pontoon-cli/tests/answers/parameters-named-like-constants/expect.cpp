#include <cstdio>

#include "case.hpp"

int main() { std::printf("%d %d %d\n", far::sum(1, 2, 10), paint(5, Mode::Plain), far::scaled(2, 4)); }
