#include "baseline.hpp"

#include <cstdlib>

#include "subject.hpp"

namespace {

// What Rust's `black_box` does with a reference.
template <class T> void escape(T *pointer) { asm volatile("" : : "r"(&pointer) : "memory"); }

}  // namespace

int64_t baseline::c_call(int64_t count) {
    int64_t sum = 0;
    for (int64_t at = 0; at < count; ++at) sum = add(sum, at);
    return sum;
}

int64_t baseline::method(int64_t count) {
    Counter counter;
    int64_t total = 0;
    for (int64_t at = 0; at < count; ++at) total = counter.bump(at);
    return total;
}

int64_t baseline::field(int64_t count) {
    Sample sample{};
    for (int64_t at = 0; at < count; ++at) {
        sample.weight = sample.weight + at;
        escape(&sample);
    }
    return sample.weight;
}

int64_t baseline::allocate(int64_t count) {
    for (int64_t at = 0; at < count; ++at) {
        void *block = std::malloc(sizeof(Point));
        escape(block);
        std::free(block);
    }
    return count;
}

int64_t baseline::by_value(int64_t count) {
    int64_t sum = 0;
    for (int64_t at = 0; at < count; ++at) {
        Point point = point_at(at);
        sum += point.x + point.y;
    }
    return sum;
}

int64_t baseline::callback(int64_t count) {
    return sum_of(count, [count](int64_t at) { return at ^ count; });
}

int64_t baseline::inline_getter(int64_t count) {
    Counter counter;
    counter.add(3);
    int64_t sum = 0;
    for (int64_t at = 0; at < count; ++at) {
        sum += counter.total();
        escape(&counter);
    }
    return sum;
}

int64_t baseline::never_throws(int64_t count) {
    Counter counter;
    int64_t total = 0;
    for (int64_t at = 0; at < count; ++at) total = counter.add(at);
    return total;
}

int64_t baseline::string_held(int64_t count) {
    std::string text(40, 'x');
    int64_t sum = 0;
    for (int64_t at = 0; at < count; ++at) sum += length_of(text);
    return sum;
}

int64_t baseline::string_checked(int64_t count) {
    std::string text(40, 'x');
    int64_t sum = 0;
    for (int64_t at = 0; at < count; ++at) sum += first_of(text);
    return sum;
}
