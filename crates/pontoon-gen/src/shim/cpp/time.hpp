// std::chrono's durations and points in time.
namespace pontoon {

// Rust's Duration is whole seconds and nanoseconds, and never negative. A result is the nearest nanosecond.
// A period's terms have up to 63 bits, so values are divided before they are multiplied, to stay within 128.
template <class T> struct Duration {
    using Rep = typename T::rep;
    using Limits = std::numeric_limits<Rep>;
    using Wide = __uint128_t;
    static_assert(Limits::is_integer || Limits::max_exponent >= 128, "the duration's count is not an ordinary number");
    static constexpr Wide second = 1000000000, num = T::period::num, den = T::period::den;
    static constexpr Wide too_long = (Wide(1) << 64) * second;

    static T read(Reader &reader) {
        Wide seconds = reader.value<unsigned long>(), nanoseconds = reader.value<unsigned long>();
        Wide scaled = seconds * den + nanoseconds * den / second;
        if constexpr (Limits::is_integer) return T(rounded_up(scaled / num, seconds * second + nanoseconds));
        else return T(nearest_float(scaled / num, scaled % num * second + nanoseconds * den % second));
    }
    static void write(Writer &writer, const T &duration) {
        Wide nanoseconds = nearest_nanosecond(duration.count());
        if (nanoseconds >= too_long) throw std::range_error("the duration is too long for Rust's Duration");
        writer.value(static_cast<unsigned long>(nanoseconds / second));
        writer.value(static_cast<unsigned long>(nanoseconds % second));
    }

private:
    // It may stop at `too_long`.
    static Wide nearest_nanosecond(Rep count) {
        if (count < Rep(0)) throw std::range_error("the duration is negative, which Rust's Duration cannot be");
        if constexpr (!Limits::is_integer) {
            if (__builtin_isnan(count)) throw std::range_error("the duration is not a number");
            if (count >= Rep(Wide(1) << 127)) return too_long;
        }
        Wide whole = static_cast<Wide>(count);
        if (whole / den > ~0ul / num) return too_long;
        Wide part = whole % den * num, rest = part % den * second;
        Wide nanoseconds = (whole / den * num + part / den) * second + rest / den;
        if constexpr (Limits::is_integer) {
            return nanoseconds + (rest % den * 2 >= den);
        } else {
            using Real = long double;
            Real fraction = Real(count - Rep(whole)) * Real(num * second);
            return nanoseconds + static_cast<Wide>((Real(rest % den) + fraction) / Real(den) + 0.5L);
        }
    }

    // A count that Rust would be given as these very nanoseconds is enough, so a result comes back as it was.
    static Rep rounded_up(Wide whole, Wide nanoseconds) {
        constexpr Wide most = static_cast<Wide>(Limits::max());
        Rep count = static_cast<Rep>(whole < most ? whole : most);
        if (nearest_nanosecond(count) >= nanoseconds) return count;
        if (whole >= most) throw std::range_error("the duration is too long for C++");
        return static_cast<Rep>(whole + 1);
    }

    // whole + rest / (num * second), by long division. Dividing floats would round twice, and miss a literal's value.
    static Rep nearest_float(Wide whole, Wide rest) {
        long double scale = 1;
        for (; rest != 0 && whole >> 70 == 0; scale /= 1ul << 32) {
            whole = whole << 32 | (rest << 32) / (num * second);
            rest = (rest << 32) % (num * second);
        }
        // The last bit tells a tie from what is just above one.
        return static_cast<Rep>(static_cast<Rep>(whole | (rest != 0)) * scale);
    }
};

// A point is its distance from the clock's epoch, and whether it lies before that.
template <class T, class Span = typename T::duration> struct TimePoint;

template <class T, template <class, class> class Span, class Rep, class Period> struct TimePoint<T, Span<Rep, Period>> {
    using Limits = std::numeric_limits<Rep>;
    // Unsigned, so that the earliest point has a distance too.
    using Count = std::conditional_t<Limits::is_integer, unsigned long long, Rep>;
    using Distance = Span<Count, Period>;

    static T read(Reader &reader) {
        bool is_before = reader.value<bool>();
        Count count = Duration<Distance>::read(reader).count();
        if (count > (is_before ? Count(0) - Count(Limits::lowest()) : Count(Limits::max())))
            throw std::range_error("the point in time is out of range for C++");
        return T(Span<Rep, Period>(Rep(is_before ? Count(0) - count : count)));
    }
    static void write(Writer &writer, const T &point) {
        Rep ticks = point.time_since_epoch().count();
        Count count = ticks < Rep(0) ? Count(0) - Count(ticks) : Count(ticks);
        if (static_cast<long double>(count) * Period::num / Period::den > 9e18L)
            throw std::range_error("the point in time is out of range for Rust");
        writer.value<bool>(ticks < Rep(0));
        Duration<Distance>::write(writer, Distance(count));
    }
};

}  // namespace pontoon
