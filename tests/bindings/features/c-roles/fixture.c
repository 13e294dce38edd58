#include "fixture.h"
#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

int text_length(const char *text) { return strlen(text); }
int text_length_or(const char *text, int otherwise) { return text ? text_length(text) : otherwise; }
char *text_upper(const char *text) {
    char *upper = calloc(strlen(text) + 1, 1);
    for (size_t at = 0; text[at]; ++at) upper[at] = toupper((unsigned char)text[at]);
    return upper;
}
int text_after(const char *text, char mark, const char **rest) {
    const char *found = mark ? strchr(text, mark) : NULL;
    if (found) *rest = found + 1;
    return found != NULL;
}

int dot(const int *a, const int *b, uint8_t count) {
    int sum = 0;
    while (count--) sum += a[count] * b[count];
    return sum;
}
void bytes_fill(void *bytes, size_t size, int with) { memset(bytes, with, size); }

static _Thread_local int visits;
void range_each(int count, int (*visit)(void *, int), void *context) {
    int done = 0;
    while (done < count && visit(context, done++) == 0) {}
    visits = done;
}
int range_visits(void) { return visits; }

struct listener {
    int (*call)(int, void *);
    void *context;
    void (*destroy)(void *);
    struct listener *next;
};
struct bus { struct listener *first; const char *name; };
static _Thread_local int buses;

bus *bus_new(void) { ++buses; return calloc(1, sizeof(bus)); }
int bus_open(int capacity, bus **opened) { return capacity > 0 ? (*opened = bus_new(), 0) : -1; }
void bus_free(bus *self) {
    for (struct listener *at = self->first, *next; at; at = next) {
        next = at->next;
        at->destroy(at->context);
        free(at);
    }
    free(self);
    --buses;
}
int bus_count(void) { return buses; }
void bus_name(bus *self, const char *name) { self->name = name; }
const char *bus_get_name(const bus *self) { return self->name; }
void bus_listen(bus *self, int (*listener)(int, void *), void *context, void (*destroy)(void *)) {
    struct listener *added = malloc(sizeof *added);
    *added = (struct listener){listener, context, destroy, self->first};
    self->first = added;
}
int bus_emit(const bus *self, int event) {
    int sum = 0;
    for (struct listener *at = self->first; at; at = at->next) sum += at->call(event, at->context);
    return sum;
}

struct job { const bus *target; int value; };
static void *run_job(void *context) {
    struct job *job = context;
    job->value = bus_emit(job->target, job->value);
    return NULL;
}
int bus_emit_from_thread(const bus *self, int event) {
    struct job job = {self, event};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_job, &job) != 0) return -1;
    pthread_join(thread, NULL);
    return job.value;
}
