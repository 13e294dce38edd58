#include <cstdio>
#include "case.hpp"

int main() { std::printf("%d %d %d\n", steady(), always::speed(), tuned::lanes); }
