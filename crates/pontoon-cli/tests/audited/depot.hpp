// A library with planted faults. The namespace `sound` has none, but punishes a caller that breaks Rust's rules.
#pragma once
#include <sys/socket.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace sound {

class Shelf {
public:
    explicit Shelf(int size) : items(size < 0 || size > 99 ? throw std::length_error("size") : size) {}
    void push(int item) { items.push_back(item); }
    const int &at(size_t index) const { return items.at(index); }
    std::vector<int> items;
};

class Cursor {
    const int *item;

public:
    explicit Cursor(const Shelf &shelf) : item(&shelf.at(0)) {}
    void move_to(const Shelf &shelf) { item = &shelf.at(0); }
    int read() const { return *item; }
};

struct Ticket;
inline int redeem(const Ticket &) { return 0; }

// It crashes if it can reach outside its folder.
inline void roam(const std::string &name) {
    if (socket(AF_INET, SOCK_DGRAM, 0) >= 0 || std::fopen(("../" + name + ".left").c_str(), "w")) std::abort();
}
inline void quit() { std::exit(3); }
inline void spend(long steps) {
    for (volatile long step = 0; step < steps; step = step + 1) {}
}

}  // namespace sound

namespace planted {

enum Grade { Low, High };
struct Span { int start, length; };

inline int share(int total, int heirs = 2) { return heirs == -1 ? 0 : total / heirs; }
inline int price(Grade grade) {
    const std::vector<int> prices{1, 2};
    return prices[grade];
}
inline int last(Span span) { return span.length == -1 ? 0 : span.start % span.length; }
inline size_t label(const std::string &name) {
    auto copy = std::make_unique<char[]>(32);
    return std::strlen(std::strcpy(copy.get(), name.c_str()));
}
inline int first(const std::vector<int> &numbers) { return numbers[0]; }
inline int steps(unsigned char stride) {
    volatile int count = 0;
    for (int at = 0; at < 10; at += stride) count = count ^ 1;
    return count;
}
inline int dot(const sound::Shelf &left, const sound::Shelf &right) {
    int sum = 0;
    for (size_t at = 0; at < left.items.size(); ++at) sum += left.items[at] * right.items[at];
    return sum;
}

class Lease {
    int *days = new int(7);
    bool is_over = false;

public:
    Lease() = default;
    Lease(const Lease &) = delete;
    ~Lease() { end(); }
    void end() {
        if (!is_over) delete days;
        is_over = true;
    }
    int left() const { return *days; }
};

inline int apart(const Lease &one, const Lease &other) { return &one == &other ? std::abort(), 0 : 1; }

inline int digest(const unsigned char *bytes, size_t size) {
    auto block = std::make_unique<unsigned char[]>(16);
    return *static_cast<unsigned char *>(std::memcpy(block.get(), bytes, size));
}

// No header shows that these keep their arguments.
class Label {
    size_t address = 0;

public:
    void name(const char *text) { address = reinterpret_cast<size_t>(text); }
    char initial() const { return address ? *reinterpret_cast<const char *>(address) : 0; }
};
class Clerk {
    size_t address = 0;

public:
    void watch(const sound::Shelf *shelf) { address = reinterpret_cast<size_t>(shelf); }
    size_t count() const { return address ? reinterpret_cast<const sound::Shelf *>(address)->items.size() : 0; }
};

// Only a helper finds its code.
class Vault {
public:
    explicit Vault(int code) {
        if (code != 4711) throw std::invalid_argument("code");
    }
    virtual ~Vault() = default;
    int open(bool is_forced) const { return is_forced ? std::abort(), 0 : 1; }
};

}  // namespace planted
