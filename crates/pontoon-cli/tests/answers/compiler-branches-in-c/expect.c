#include "case.h"
#include <stdio.h>

int main(void) {
    struct pair pair = PAIR_INIT;
    printf("%s|%s|%s %g %d\n", NAME, label, title, RATE, STEP);
    printf("%d %d %d %d\n", pair.first, pair.second, table[0], table[1]);
    printf("%d %d %d %d\n", SHORT, longest(), longest() == LONGER, ANONYMOUS);
    printf("%d %d\n", run(), pick());
}
