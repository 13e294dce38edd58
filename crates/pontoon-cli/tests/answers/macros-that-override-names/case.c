#define DEFINING
#include "case.h"

int old(void) { return 1; }
int newer(void) { return 2; }
int count = 1, count_v2 = 2;
