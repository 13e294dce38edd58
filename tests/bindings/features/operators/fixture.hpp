// Operators and conversions whose Rust traits could disagree with their functions, or with each other.
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace ops {

struct Cursor {
    int &operator[](int at) const { return cells[at]; }

private:
    int *cells = nullptr;
};

struct Node {
    explicit Node(const std::string &text) : text(text) {}
    Node &operator+=(Node &&other) { text += std::exchange(other.text, ""); return *this; }
    friend std::ostream &operator<<(std::ostream &out, Node &node) { return out << node.text; }
    std::string text;
};

struct Label {
    Label(std::string_view) : source("view") {}
    Label(const std::string &) : source("string") {}
    Label(const std::vector<std::uint8_t> &) : source("bytes") {}
    Label(const std::vector<std::vector<std::string>> &) : source("table") {}
    Label(const Label *other) : source(other->source) {}
    std::string source;
};

using Size = std::size_t;

struct Length {
    Size value;
    Length operator+(Size more) const { return {value + more}; }
    operator Size() const { return value; }
    operator std::optional<Length>() const { return std::nullopt; }
    operator std::optional<int>() const { return static_cast<int>(value); }
};

struct Matrix { int corner; };

struct Row {
    Row(const Matrix &matrix) : matrix(&matrix) {}
    bool shows(const Matrix &other) const { return matrix == &other; }

private:
    const Matrix *matrix;
};

struct Mask {
    unsigned bits;
    Mask operator~() const { return {~bits}; }
    bool operator!() const { return bits == 0; }
};

struct Guarded {
    Guarded operator~() const { return {}; }
    bool operator!() const { return true; }
};

// An unknown value is neither equal nor unequal to another, as in SQL.
struct Cell {
    explicit Cell(const std::string &text) : text(text) {}
    bool operator==(const Cell &other) const { return known(other) && text == other.text; }
    bool operator!=(const Cell &other) const { return known(other) && text != other.text; }
    bool operator<(const Cell &other) const { return known(other) && text < other.text; }
    bool operator>=(const Cell &other) const { return !(*this < other); }
    bool known(const Cell &other) const { return !text.empty() && !other.text.empty(); }
    std::string text;
};

enum class Urgency { First = 1, Second = 2, Third = 3 };
inline bool operator<(Urgency a, Urgency b) { return static_cast<int>(a) > static_cast<int>(b); }

enum Access : unsigned { Read = 1, Write = 2 };
inline Access operator~(Access access) { return Access(~unsigned(access) & 3u); }

template <class T> int width(T) { return std::is_same_v<T, long> ? 1 : 2; }

}
