int old(void);
int newer(void);
extern int count, count_v2;
enum { LIMIT = 1 };
enum Colour { RED = 3 };
static const int SCALE = 1;

#ifndef DEFINING
#define old newer
#define count count_v2
#define LIMIT 2
#define RED 3
#define SCALE 5
#endif
