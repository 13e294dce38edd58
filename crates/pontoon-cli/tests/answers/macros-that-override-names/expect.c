#include <stdio.h>
#include "case.h"

int main(void) {
    printf("%d %d %d %d %d\n", old(), count, LIMIT, RED, SCALE);
#undef old
#undef count
#undef LIMIT
#undef SCALE
    printf("%d %d %d %d\n", old(), count, LIMIT, SCALE);
}
