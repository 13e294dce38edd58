// Constructs that real libraries have, and names that Rust's prelude has too.
#pragma once
#include <cstddef>
#include <dirent.h>
#include <filesystem>
#include <initializer_list>
#include <numeric>
#include <string>
#include <vector>

#define ODD_DIRECTORY DT_DIR

namespace odd {

enum Outcome { Ok, Err, None, value };
struct Option { int Some; };
struct Result { int get(int Ok, int value) const { return Ok - value; } };

template <class T, int Step = 2> struct Counter {
    using difference_type = long;
    T at;
    friend constexpr bool operator==(const Counter &a, const Counter &b) noexcept { return a.at == b.at; }
    friend difference_type operator-(Counter a, Counter b) { return (a.at - b.at) / Step; }
};
using Evens = Counter<int>;

// Its parameters do not lead to the class, so only its second declaration makes it callable.
class Wide { friend int widen(int); };
inline int widen(int half) { return 2 * half; }

template <class T> constexpr int folded(T) { return 1; }
static_assert(folded('a') == 1);

struct Board { std::string title; int cells[2][2] = {{1, 2}, {3, 4}}; };
struct Either {
    union { std::string text; int number; };
    Either() : number(5) {}
    ~Either() {}
};

// It owns nothing, so it must not be built from a copy that ends with the call.
class Slice {
public:
    Slice(const std::string &text) : start_(text.data()) {}
private:
    const char *start_;
};

// A second `&mut` to it could free the text that the first has lent.
struct Settings {
    static Settings &instance() { static Settings only; return only; }
    std::string theme;
};
inline int pointed_at(std::vector<int>::const_iterator at) { return *at; }

// Constructing a `Hollow` needs its vtable, and the error in that mentions no line of the shim.
template <class T> struct Shell {
    virtual ~Shell() = default;
    virtual int pearls() const { return T::pearls; }
};
struct Hollow : Shell<int> { static int depth() { return 12; } };
struct Reef { Reef() = default; Hollow hollow; };

inline int total(std::initializer_list<int> numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0); }
inline std::string joined(std::initializer_list<std::string> words) {
    return std::accumulate(words.begin(), words.end(), std::string());
}
inline std::filesystem::path beside(const std::filesystem::path &file, const std::string &name) {
    return file.parent_path() / name;
}
inline std::vector<std::byte> twice(std::byte byte) { return {byte, byte}; }

// Written out, these names would be too long for the files of rustdoc.
struct AnElementWhoseNameGoesOnAndOnAndOn {};
template <class, class, class, class, class, class, class, class Last> struct Train { int cars = sizeof(Last); };
using Car = AnElementWhoseNameGoesOnAndOnAndOn;
inline Train<Car, Car, Car, Car, Car, Car, Car, short> short_train() { return {}; }
inline Train<Car, Car, Car, Car, Car, Car, Car, long> long_train() { return {}; }

}  // namespace odd
