// Strings and containers that Rust reaches where they lie.
#pragma once
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

namespace depot {

// Knows how many copies lie between it and the original.
struct Crate {
    explicit Crate(int weight) : weight(weight) {}
    Crate(const Crate &other) : weight(other.weight), copies(other.copies + 1) {
        if (weight < 0) throw std::length_error("too light to copy");
    }
    Crate(Crate &&) noexcept = default;
    Crate &operator=(const Crate &other) { return *this = Crate(other); }
    Crate &operator=(Crate &&) noexcept = default;
    int weight, copies = 0;
};

struct Depot {
    std::string name;
    std::vector<int> counts;
    std::vector<bool> flags;
    std::vector<std::string> labels;
    std::deque<int> queue;
    std::list<Crate> crates;
    std::map<std::string, std::vector<int>> bins;
    std::unordered_map<int, std::string> owners;
    std::multimap<int, int> visits;
    std::set<int, std::greater<int>> doors;
    std::optional<int> limit;
    std::unique_ptr<Crate> spare;

    const std::list<Crate> &stock() const { return crates; }

    std::string describe() const {
        std::string text = name + ":";
        for (int count : counts) text += " " + std::to_string(count);
        for (auto &label : labels) text += " " + label;
        for (auto &[bin, all] : bins) text += " " + bin + "=" + std::to_string(all.size());
        return text;
    }
};

inline int copies_in(const std::list<Crate> &crates) { return crates.front().copies; }
inline size_t address_of(const std::vector<int> &numbers) { return reinterpret_cast<size_t>(numbers.data()); }
inline size_t room_after_append(std::vector<int> &numbers) { numbers.push_back(7); return numbers.capacity(); }
inline void shout(std::string &text) { text += "!"; }

}  // namespace depot
