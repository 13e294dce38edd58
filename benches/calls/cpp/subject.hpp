// The library that both sides call. Its functions are in a file of their own, so neither can inline them.
#pragma once
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

extern "C" int64_t add(int64_t left, int64_t right);

struct Sample {
    int64_t weight;
};

struct Point {
    int64_t x, y;
};

Point point_at(int64_t x);

class Counter {
public:
    ~Counter();
    // Throws if `amount` is negative.
    int64_t bump(int64_t amount);
    int64_t add(int64_t amount) noexcept;
    int64_t total() const { return total_; }

private:
    int64_t total_ = 0;
};

int64_t length_of(const std::string &text) noexcept;
// Throws if `text` is empty.
int64_t first_of(const std::string &text);

int64_t sum_of(int64_t count, const std::function<int64_t(int64_t)> &term);

struct Ledger {
    std::map<int64_t, int64_t> totals;
    std::vector<std::string> notes;
    const std::vector<std::string> &history() const;
};

void append_to(std::vector<int64_t> &numbers, int64_t number);
