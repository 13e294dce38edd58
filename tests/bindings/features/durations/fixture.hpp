#include <chrono>
#include <cstdint>

// A namespace for each kind of duration: `make` gives Rust one, and `count` takes one from it.
#define KIND(name, Rep, num, den)                                                       \
    namespace name {                                                                    \
    using Ticks = std::chrono::duration<Rep, std::ratio<num, den>>;                     \
    inline Ticks make(Rep ticks) { return Ticks(ticks); }                               \
    inline Rep count(Ticks duration) { return duration.count(); }                       \
    }

namespace ticks {

KIND(nanoseconds, std::int64_t, 1, 1000000000)
KIND(milliseconds, std::int64_t, 1, 1000)
KIND(hours, std::int64_t, 3600, 1)
KIND(frames, std::int64_t, 1, 30)
KIND(ntsc_frames, std::int32_t, 1001, 30000)
KIND(narrow_minutes, std::int8_t, 60, 1)
KIND(narrow_samples, std::uint16_t, 1, 44100)
KIND(unsigned_seconds, std::uint64_t, 1, 1)
KIND(slow_cycles, std::uint64_t, 3, 2000000000)
KIND(fast_cycles, std::uint64_t, 3, 4000000000)
KIND(picoseconds, std::int64_t, 1, 1000000000000)
KIND(wide_attoseconds, __int128, 1, 1000000000000000000)
KIND(nearly_seconds, std::uint64_t, INTMAX_MAX - 1, INTMAX_MAX)
KIND(aeons, std::uint64_t, INTMAX_MAX, 1)

KIND(double_seconds, double, 1, 1)
KIND(double_nanoseconds, double, 1, 1000000000)
KIND(double_ntsc_frames, double, 1001, 30000)
KIND(float_seconds, float, 1, 1)
KIND(float_aeons, float, INTMAX_MAX, 1)

}  // namespace ticks
