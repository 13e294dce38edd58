// Every standard type that converts, alone and nested, in both directions.
#pragma once
#include <array>
#include <bitset>
#include <chrono>
#include <complex>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

namespace kin {

// Counts its objects. A negative one cannot be copied or moved, which fails a conversion half way.
class Token {
public:
    explicit Token(int id) : id_(id) { ++live_; }
    Token(const Token &other) : id_(other.id_) {
        if (id_ < 0) throw std::domain_error("stuck");
        ++live_;
    }
    Token &operator=(const Token &) = default;
    ~Token() { --live_; }
    int id() const noexcept { return id_; }
    static int live() noexcept { return live_; }
private:
    int id_;
    static inline thread_local int live_ = 0;
};

class Key {
public:
    explicit Key(int cut) : cut_(std::make_unique<int>(cut)) {}
    int cut() const noexcept { return cut_ ? *cut_ : -1; }
private:
    std::unique_ptr<int> cut_;
};

struct Point { short x; double y; };
struct alignas(32) Wide { long lanes[4]; };

inline std::optional<int> halve(std::optional<int> n) { return n && *n % 2 == 0 ? std::optional(*n / 2) : std::nullopt; }
inline std::optional<std::string> shout(const std::optional<std::string> &text) { return text ? std::optional(*text + "!") : text; }
inline std::optional<std::optional<bool>> same_maybe(std::optional<std::optional<bool>> value) { return value; }
inline std::optional<Token> next_token(const std::optional<Token> &token) { return token ? std::optional(Token(token->id() + 1)) : token; }
inline std::optional<Wide> same_wide(std::optional<Wide> value) { return value; }

using Cell = std::variant<std::monostate, int, std::string, std::vector<double>>;
inline Cell next_cell(const Cell &cell) {
    switch (cell.index()) {
        case 0: return 7;
        case 1: return std::to_string(std::get<1>(cell));
        case 2: return std::vector<double>(std::get<2>(cell).size(), 0.5);
        default: return {};
    }
}
inline std::variant<int, int> same_side(std::variant<int, int> side) { return side; }
inline std::variant<Key, std::string> same_key(std::variant<Key, std::string> key) { return key; }

inline std::tuple<Point, std::string, bool> rotate(std::tuple<bool, Point, std::string> all) {
    return {std::get<1>(all), std::get<2>(all), std::get<0>(all)};
}
inline std::pair<std::string, unsigned char> flip(const std::pair<unsigned char, std::string> &both) { return {both.second, both.first}; }
inline std::tuple<int &, int &> ordered(int &a, int &b) { return a < b ? std::tie(a, b) : std::tie(b, a); }

inline std::array<int, 3> reverse(std::array<int, 3> a) { return {a[2], a[1], a[0]}; }
inline std::array<std::string, 2> swap_words(const std::array<std::string, 2> &words) { return {words[1], words[0]}; }

inline double total(std::span<const double> values) {
    double sum = 0;
    for (double value : values) sum += value;
    return sum;
}
inline void count_up(std::span<int> values) { for (std::size_t at = 0; at < values.size(); ++at) values[at] += at; }
inline std::span<const int> tail(std::span<const int> values) { return values.subspan(1); }
inline std::string join(std::span<const std::string> words) {
    std::string all;
    for (const auto &word : words) all += word;
    return all;
}
inline void shout_all(std::span<std::string> words) { for (auto &word : words) word += "!"; }
inline int third(std::span<const int, 3> values) { return values[2]; }
inline std::vector<std::string_view> halves(std::string_view text) { return {text.substr(0, text.size() / 2), text.substr(text.size() / 2)}; }
inline std::u32string same_wide_text(std::u32string text) { return text; }

inline std::set<std::string> sorted(const std::unordered_set<std::string> &words) { return {words.begin(), words.end()}; }
inline std::unordered_set<int> hashed(const std::set<int> &numbers) { return {numbers.begin(), numbers.end()}; }
inline std::multiset<int> bag(const std::list<int> &numbers) { return {numbers.begin(), numbers.end()}; }
inline std::deque<double> queue(const std::set<double> &numbers) { return {numbers.begin(), numbers.end()}; }
inline std::multimap<int, std::string> by_value(const std::unordered_map<std::string, int> &ages) {
    std::multimap<int, std::string> inverse;
    for (const auto &[name, age] : std::map(ages.begin(), ages.end())) inverse.emplace(age, name);
    return inverse;
}

using Deep = std::map<std::pair<int, std::string>, std::vector<std::optional<std::tuple<Cell, std::array<std::string, 1>>>>>;
inline Deep make_deep() { return {{{1, "a"}, {std::nullopt, std::tuple{Cell("x"), std::array<std::string, 1>{"y"}}}}, {{2, ""}, {}}}; }
inline bool is_deep(const Deep &deep) { return deep == make_deep(); }
inline void deepen(Deep &deep) { deep.merge(make_deep()); }

inline std::chrono::milliseconds whole_milliseconds(std::chrono::milliseconds time) { return time; }
inline std::chrono::duration<double, std::ratio<60>> in_minutes(std::chrono::seconds time) { return time; }
inline std::chrono::seconds seconds(long count) { return std::chrono::seconds(count); }
inline int short_ticks(std::chrono::duration<short> time) { return time.count(); }

inline std::complex<double> square(std::complex<double> z) { return z * z; }
inline std::vector<std::complex<float>> conjugates(std::vector<std::complex<float>> all) {
    for (auto &z : all) z = std::conj(z);
    return all;
}

inline std::vector<Key> recut(std::vector<Key> keys) { keys.emplace_back(keys.size()); return keys; }
inline int sum_cuts(const std::vector<Key> &keys) {
    int sum = 0;
    for (const Key &key : keys) sum += key.cut();
    return sum;
}
inline void drop_last(std::vector<Key> &keys) { keys.pop_back(); }
inline std::map<std::string, std::unique_ptr<Key>> label(std::vector<std::unique_ptr<Key>> keys) {
    std::map<std::string, std::unique_ptr<Key>> ring;
    for (auto &key : keys) { auto name = key ? std::to_string(key->cut()) : "none"; ring[name] = std::move(key); }
    return ring;
}

inline void toggle(std::optional<std::string> &text) { if (text) text.reset(); else text = "on"; }
inline void push_then_throw(std::vector<int> &numbers) { numbers.push_back(9); throw std::runtime_error("late"); }
inline void exchange(std::string &a, std::string &b) { a.swap(b); }

inline int sum_ids(const std::vector<Token> &tokens) {
    int sum = 0;
    for (const Token &token : tokens) sum += token.id();
    return sum;
}
inline std::list<Token> tokens(const std::vector<int> &ids) { return {ids.begin(), ids.end()}; }
inline void add_token(std::list<Token> &tokens, int id) { tokens.emplace_back(id); }

class Shelf {
public:
    Shelf() { keys_.emplace_back(4); }
    const std::vector<int> &numbers() const { return numbers_; }
    const int *first_number() const { return numbers_.data(); }
    const std::vector<Key> &keys() const { return keys_; }
    std::vector<Key> &keys() { return keys_; }
    void add_token(int id) { tokens_.emplace_back(id); }
    std::list<Token> &tokens() { return tokens_; }
    int token_count() const { return tokens_.size(); }
    std::optional<std::string> note;
private:
    std::vector<int> numbers_{1, 2, 3};
    std::vector<Key> keys_;
    std::list<Token> tokens_;
};

inline std::string bit_text(const std::bitset<5> &bits) { return bits.to_string(); }
inline std::bitset<130> shifted(std::bitset<130> bits, int by) { return bits << by; }
inline void flip_all(std::vector<std::bitset<2>> &all) { for (auto &bits : all) bits.flip(); }
struct Switches { std::bitset<3> on{0b110}; };
inline const std::bitset<6400> &many_bits() { static std::bitset<6400> bits; return bits; }

}  // namespace kin
