/* C pointers that `pontoon.toml` explains: strings, slices, results, owners and callbacks. */
#pragma once
#include <stddef.h>
#include <stdint.h>

int text_length(const char *text);
int text_length_or(const char *text, int otherwise);
char *text_upper(const char *text);
int text_after(const char *text, char mark, const char **rest);

int dot(const int *a, const int *b, uint8_t count);
void bytes_fill(void *bytes, size_t size, int with);

void range_each(int count, int (*visit)(void *context, int number), void *context);
int range_visits(void);

typedef struct bus bus;
bus *bus_new(void);
int bus_open(int capacity, bus **opened);
void bus_free(bus *self);
int bus_count(void);
void bus_name(bus *self, const char *name);
const char *bus_get_name(const bus *self);
/* The bus keeps the listener, and calls `destroy` when it is freed. */
void bus_listen(bus *self, int (*listener)(int event, void *context), void *context, void (*destroy)(void *));
int bus_emit(const bus *self, int event);
int bus_emit_from_thread(const bus *self, int event);
