/* glibc declares sscanf twice, and only the second declaration names the symbol of C99's. */
#include <stdio.h>
