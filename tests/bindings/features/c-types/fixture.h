/* The corners of C that the corpus leaves out. */
#pragma once
#include <stddef.h>
#include <stdint.h>

extern int meter_count;
extern const double meter_scale[3];
extern const char *const meter_unit;
extern _Thread_local int meter_per_thread;
static const int meter_limit = 40;
int meter_read(void);

struct packet { uint16_t count; int32_t samples[]; };
struct packet *packet_new(uint16_t count);
int32_t packet_sum(const struct packet *packet);
void packet_free(struct packet *packet);

struct precise { char tag; long double value; };
long double precise_add(long double a, int between, long double b);
long double precise_epsilon(void);
struct precise precise_halve(struct precise p);

__int128 wide_multiply(int64_t a, __int128 b);
unsigned __int128 wide_sixth(int a, int b, int c, int d, int e, unsigned __int128 last);

double _Complex complex_multiply(double _Complex a, float _Complex b);
float _Complex complex_narrow(long double _Complex z);

union number { int32_t whole; float real; uint8_t bytes[4]; };
union number number_negate(union number n);

struct series { const int32_t *values; size_t count; int32_t (*map)(int32_t); };
int64_t series_sum(const struct series *series);
void squares_fill(int32_t *values, size_t count);

int version_v2(void);
#define version version_v2
