#include "fixture.h"
#include <float.h>
#include <stdlib.h>

int meter_count = 2;
const double meter_scale[3] = {0.5, 1.5, 2.5};
const char *const meter_unit = "kWh";
_Thread_local int meter_per_thread = 6;
int meter_read(void) { return meter_count * 100 + meter_per_thread; }

struct packet *packet_new(uint16_t count) {
    struct packet *packet = calloc(1, sizeof *packet + count * sizeof(int32_t));
    packet->count = count;
    return packet;
}
int32_t packet_sum(const struct packet *packet) {
    int32_t sum = 0;
    for (int at = 0; at < packet->count; ++at) sum += packet->samples[at];
    return sum;
}
void packet_free(struct packet *packet) { free(packet); }

long double precise_add(long double a, int between, long double b) { return a + between + b; }
long double precise_epsilon(void) { return LDBL_EPSILON; }
struct precise precise_halve(struct precise p) { return (struct precise){p.tag + 1, p.value / 2}; }

__int128 wide_multiply(int64_t a, __int128 b) { return a * b; }
unsigned __int128 wide_sixth(int a, int b, int c, int d, int e, unsigned __int128 last) { return a + b + c + d + e + last; }

double _Complex complex_multiply(double _Complex a, float _Complex b) { return a * b; }
float _Complex complex_narrow(long double _Complex z) { return z; }

union number number_negate(union number n) { return (union number){.real = -n.real}; }

int64_t series_sum(const struct series *series) {
    int64_t sum = 0;
    for (size_t at = 0; at < series->count; ++at) sum += series->map ? series->map(series->values[at]) : series->values[at];
    return sum;
}
void squares_fill(int32_t *values, size_t count) {
    for (size_t at = 0; at < count; ++at) values[at] = at * at;
}

int version_v2(void) { return 2; }
