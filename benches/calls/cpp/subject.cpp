#include "subject.hpp"

#include <stdexcept>

int64_t add(int64_t left, int64_t right) { return left + right; }

Point point_at(int64_t x) { return {x, 2 * x}; }

Counter::~Counter() = default;

int64_t Counter::bump(int64_t amount) {
    if (amount < 0) throw std::invalid_argument("a counter only goes up");
    return total_ += amount;
}

int64_t Counter::add(int64_t amount) noexcept { return total_ += amount; }

int64_t length_of(const std::string &text) noexcept { return text.size(); }

int64_t first_of(const std::string &text) { return text.at(0); }

int64_t sum_of(int64_t count, const std::function<int64_t(int64_t)> &term) {
    int64_t sum = 0;
    for (int64_t at = 0; at < count; ++at) sum += term(at);
    return sum;
}

const std::vector<std::string> &Ledger::history() const { return notes; }

void append_to(std::vector<int64_t> &numbers, int64_t number) { numbers.push_back(number); }
