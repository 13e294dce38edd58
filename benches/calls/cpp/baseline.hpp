// Each row's loop in C++. `src/main.rs` has its twin.
#pragma once
#include <cstdint>

namespace baseline {

int64_t c_call(int64_t count);
int64_t method(int64_t count);
int64_t field(int64_t count);
int64_t allocate(int64_t count);
int64_t by_value(int64_t count);
int64_t callback(int64_t count);
int64_t inline_getter(int64_t count);
int64_t never_throws(int64_t count);
int64_t string_held(int64_t count);
int64_t string_checked(int64_t count);

}  // namespace baseline
