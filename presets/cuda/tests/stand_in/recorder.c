#define _GNU_SOURCE
#include "recorder.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OBJECTS = 4096 };
typedef struct { char text[1 << 20]; size_t len; } Text;

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Text calls, violations, leaks;
static Object *objects[MAX_OBJECTS];
static int object_count, call_count, failing_call = -1;
static char failing_function[64];
static Clock host;
int is_slow;

void recorder_lock(void) { pthread_mutex_lock(&mutex); }
void recorder_unlock(int *unused) { pthread_mutex_unlock(&mutex); }

static void append_list(Text *to, const char *format, va_list arguments) {
    to->len += vsnprintf(to->text + to->len, sizeof to->text - to->len, format, arguments);
    if (to->len >= sizeof to->text) abort();
}

static void append(Text *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_list(to, format, arguments);
    va_end(arguments);
}

int record(const char *function, const char *format, ...) {
    /* The headers rename many functions to NAME_v2. */
    const char *suffix = strstr(function, "_v");
    int len = suffix ? suffix - function : strlen(function);
    int is_named = strlen(failing_function) == len && !strncmp(function, failing_function, len);
    int fails = call_count++ == failing_call || is_named;
    if (is_named) failing_function[0] = 0;
    va_list arguments;
    va_start(arguments, format);
    append(&calls, "%.*s%s", len, function, *format ? " " : "");
    append_list(&calls, format, arguments);
    append(&calls, fails ? " FAILS\n" : "\n");
    va_end(arguments);
    return fails;
}

void violation(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_list(&violations, format, arguments);
    append(&violations, " (call %d)\n", call_count);
    va_end(arguments);
}

Object *create(const char *kind, size_t size) {
    if (object_count == MAX_OBJECTS) abort();
    Object *object = calloc(1, sizeof *object);
    *object = (Object){.kind = kind, .number = 1, .is_live = 1, .size = size};
    for (int at = 0; at < object_count; at++) object->number += !strcmp(objects[at]->kind, kind);
    snprintf(object->name, sizeof object->name, "%s%d", kind, object->number);
    /* New memory is not zero, and no address is used twice in one test. */
    if (size) object->bytes = memset(malloc(size + 1), 0xAB, size);
    return objects[object_count++] = object;
}

Object *live(const void *handle) {
    Object *object = (Object *)handle;
    if (!object->is_live) violation("%s is used after it was destroyed", object->name);
    return object;
}

const char *name_of(const void *handle) { return handle ? live(handle)->name : "null"; }

static Object *holder(const char *address) {
    for (int at = 0; at < object_count; at++) {
        Object *it = objects[at];
        if (it->bytes && address >= it->bytes && address <= it->bytes + it->size) return it;
    }
    return NULL;
}

Object *memory_at(const void *address, size_t size) {
    Object *memory = holder(address);
    if (memory && (const char *)address + size > memory->bytes + memory->size)
        violation("%zu bytes at %s are out of bounds", size, place_of(address));
    return memory;
}

const char *place_of(const void *address) {
    static char texts[8][48];
    static unsigned next;
    Object *memory = holder(address);
    if (!memory) return address ? "host" : "null";
    char *text = texts[next++ % 8];
    long offset = (const char *)address - memory->bytes;
    snprintf(text, sizeof *texts, offset ? "%s+%ld" : "%s", memory->name, offset);
    return text;
}

void join(Clock *into, const Clock *other) {
    for (int at = 0; at < MAX_STREAMS; at++)
        if (other->at[at] > into->at[at]) into->at[at] = other->at[at];
}

static int is_before(const Clock *first, const Clock *second) {
    for (int at = 0; at < MAX_STREAMS; at++)
        if (first->at[at] > second->at[at]) return 0;
    return 1;
}

void host_waits_for(const Clock *clock) { join(&host, clock); }
int has_happened(const Clock *clock) { return is_before(clock, &host); }

static void check_order(Object *object, Mode mode, const Clock *now) {
    if (!is_before(&object->last[WRITE], now) || (mode == WRITE && !is_before(&object->last[READ], now)))
        violation("there is a race on %s", object->name);
}

void use_on_host(Object *object, Mode mode) { check_order(live(object), mode, &host); }

void destroy(const void *handle) {
    Object *object = live(handle);
    for (Mode mode = KEEP; mode <= WRITE; mode++)
        if (!has_happened(&object->last[mode])) violation("%s is destroyed while in use", object->name);
    object->is_live = 0;
}

void add_part(Object *graph, Object *object, Mode mode) {
    if (graph->part_count == MAX_PARTS) abort();
    graph->parts[graph->part_count].object = live(object);
    graph->parts[graph->part_count++].mode = mode;
}

int enqueue(const void *handle, Object *object, Mode mode) {
    Object *stream = live(handle);
    if (stream->number >= MAX_STREAMS) abort();
    if (stream->capture && stream->capture->is_capturing) {
        if (object) add_part(stream->capture, object, mode);
        return 0;
    }
    join(&stream->clock, &host);
    stream->clock.at[stream->number]++;
    if (object) {
        check_order(live(object), mode, &stream->clock);
        object->last[mode].at[stream->number] = stream->clock.at[stream->number];
    }
    return 1;
}

/* The rest is for the tests. */

void stand_in_reset(void) {
    LOCKED;
    while (object_count) {
        Object *object = objects[--object_count];
        free(object->bytes), free(object->state), free(object);
    }
    calls.len = violations.len = call_count = is_slow = 0;
    calls.text[0] = violations.text[0] = failing_function[0] = 0;
    failing_call = -1;
    host = (Clock){0};
}

void stand_in_fail_call(int number) { LOCKED; failing_call = number; }
void stand_in_fail_next(const char *name) { LOCKED; snprintf(failing_function, sizeof failing_function, "%s", name); }
void stand_in_set_slow(int value) { LOCKED; is_slow = value; }
const char *stand_in_calls(void) { return calls.text; }
const char *stand_in_violations(void) { return violations.text; }

const char *stand_in_live(void) {
    LOCKED;
    leaks.text[leaks.len = 0] = 0;
    for (int at = 0; at < object_count; at++)
        if (objects[at]->is_live) append(&leaks, "%s\n", objects[at]->name);
    return leaks.text;
}
