#include "case.h"
#include <string.h>

const char *reason(int code) { return code == -2 ? "no such door" : 0; }
int lock(int door, int *key) { return door < 3 ? (*key = door * 11, 0) : -door + 1; }
int count(void) { return 3; }
outcome knock(int times) { return times > 1 ? DONE : BUSY; }
int total(int rows, int columns, const int *cells) { return cells[0] + cells[rows * columns - 1]; }
int letters(int argc, const char **argv) { return argv[argc] ? -1 : (int)strlen(argv[argc - 1]); }
