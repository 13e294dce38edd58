/* Every kind of constant, in a branch that libclang and gcc take differently. */
#ifdef __clang__
#define NAME "clang"
#define RATE 0.5
#define STEP 1
#define run run_slowly
#define ONLY_CLANG 1
typedef float real;
#define WIDTH 3
int pick(void) __asm__("pick_first");
#else
#define NAME "the GNU compiler"
#define RATE 2.25
#define STEP (-4)
#define run run_quickly
typedef double real;
#define WIDTH 5
int pick(void) __asm__("pick_second");
#endif

struct pair { int first, second; };
#define PAIR_INIT { STEP, WIDTH }
static const char label[] = NAME;
static const char *const title = NAME "!";
static const int table[2] = { STEP, 2 * STEP };
enum stride { SHORT = STEP, LONGER };
enum { ANONYMOUS = STEP * 3 };
int run_slowly(void);
int run_quickly(void);
enum stride longest(void);

/* Their types differ, so these cannot be bound. */
real halve(real x);
struct sample { union { real value; long long bits; } as; };
struct flags { unsigned low : WIDTH, high : 8; };
