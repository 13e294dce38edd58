#include "case.h"

int main(void) {
    /* To the old function, `%as` allocates a string. */
    union { float number; char *text; } read = {0};
    int count = sscanf("1.5s", "%as", &read.number);
    printf("%d %g\n", count, read.number);
}
