#include "case.h"
int run_slowly(void) { return 1; }
int run_quickly(void) { return 2; }
int pick_first(void) { return 10; }
int pick_second(void) { return 20; }
enum stride longest(void) { return LONGER; }
real halve(real x) { return x / 2; }
