#include "case.hpp"
#include <iostream>

int triple(int x) { return 3 * x; }
int head(const int *numbers) { return *numbers; }

int main() { std::cout << twice(triple, 2) << " " << stage(triple).run(5) << " " << opposite()(4) << " " << first(head) << "\n"; }
