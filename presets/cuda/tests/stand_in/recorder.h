/* What the stand-ins for the driver and for NCCL share: a log of calls, and a model of the GPU's objects.
 *
 * Work takes effect at once, but counts as running until the host has waited for it. Vector clocks tell
 * what is ordered before what, so a race or an early free is a violation whatever the timing. */
#include <stddef.h>

enum { MAX_STREAMS = 64, MAX_PARTS = 32 };
typedef enum { KEEP, READ, WRITE } Mode;
typedef struct { unsigned at[MAX_STREAMS]; } Clock;

typedef struct Object {
    const char *kind;
    char name[24];
    int number, is_live;
    char *bytes;
    size_t size;
    Clock last[3];          /* The latest work that used it, by mode. */
    Clock clock;            /* Of a stream or an event. */
    struct Object *capture; /* The graph that a stream or an event is part of. */
    int is_capturing;
    struct { struct Object *object; Mode mode; } parts[MAX_PARTS]; /* What a graph uses. */
    int part_count;
    void *state;
} Object;

void recorder_lock(void);
void recorder_unlock(int *);
/* Logs a call, and says whether the test wants it to fail. */
int record(const char *function, const char *format, ...);
void violation(const char *format, ...);

Object *create(const char *kind, size_t size);
Object *live(const void *handle);
const char *name_of(const void *handle);
/* The allocation that holds a range, and its name with the offset. */
Object *memory_at(const void *address, size_t size);
const char *place_of(const void *address);
void destroy(const void *handle);

void add_part(Object *graph, Object *object, Mode mode);
/* Work on a stream uses an object. Says whether it runs, and is not only captured. */
int enqueue(const void *stream, Object *object, Mode mode);
void use_on_host(Object *object, Mode mode);
void join(Clock *into, const Clock *other);
void host_waits_for(const Clock *clock);
int has_happened(const Clock *clock);
/* Whether queries say "not ready" until the host has waited. */
extern int is_slow;

#define LOCKED __attribute__((cleanup(recorder_unlock))) int locked = (recorder_lock(), 0)
