#include <stddef.h>

typedef enum { DONE, BUSY = 5 } outcome;

const char *reason(int code);
int lock(int door, int *key);
int count(void);
outcome knock(int times);
int total(int rows, int columns, const int *cells);
int letters(int argc, const char **argv);
static inline size_t pack(int bytes) { return (size_t)bytes; }
static inline size_t pad(int bytes) { return (size_t)bytes + 1; }
static inline void remember(const char *text) { (void)text; }
