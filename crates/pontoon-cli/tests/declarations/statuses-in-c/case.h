typedef enum { DONE, BUSY = 5 } outcome;

const char *reason(int code);
int lock(int door, int *key);
int count(void);
outcome knock(int times);
int total(int rows, int columns, const int *cells);
int letters(int argc, const char **argv);
