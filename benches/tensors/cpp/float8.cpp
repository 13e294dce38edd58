// The loop of `float8_lto` in C++. `src/bin/float8.rs` has its twin.
#include <c10/util/Float8_e5m2.h>

#include <cstdint>
#include <vector>

namespace {

constexpr size_t kLength = 1000000;

__attribute__((noinline)) void round_trip(const float *__restrict from, float *__restrict to, size_t length) {
    for (size_t at = 0; at < length; ++at) to[at] = float(c10::Float8_e5m2(from[at]));
}

}  // namespace

extern "C" int64_t float8_lto(int64_t count) {
    static std::vector<float> rounded(kLength), floats = [] {
        std::vector<float> made(kLength);
        for (size_t at = 0; at < kLength; ++at) made[at] = float(at) / 16 - 30000;
        return made;
    }();
    int64_t sum = 0;
    for (int64_t at = 0; at < count; ++at) {
        round_trip(floats.data(), rounded.data(), floats.size());
        asm volatile("" : : "r"(rounded.data()) : "memory");
        sum += int64_t(rounded[at * 7919 % kLength]);
    }
    return sum;
}
