// Results that point into something short-lived, and objects that share bytes. Safe Rust must survive them.
#pragma once
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fleeting {

class Note {
public:
    explicit Note(const std::string &text) : text_(text) {}
    const std::string &text() const { return text_; }
private:
    std::string text_;
};

// Each argument reaches C++ as a copy that ends with the call.
inline std::string_view first_text(const std::vector<Note> &notes) { return notes.at(0).text(); }
inline const std::string &maybe_text(const std::optional<Note> &note) { return note.value().text(); }
inline std::string_view first_word(std::span<const std::string> words) { return words.front(); }
inline std::span<const int> first_row(const std::vector<std::vector<int>> &rows) { return rows.at(0); }
inline std::string_view either(std::optional<std::string_view> text) { return text.value_or("none"); }
inline void locate(const std::string &text, const char **start) { *start = text.c_str(); }
inline const Note &or_blank(const Note &note = Note("a default that is too long to be inline")) { return note; }
inline const int &or_seven(const int &number = 7) { return number; }

inline std::shared_ptr<Note> share(const std::string &text) { return std::make_shared<Note>(text); }
inline const Note &shared_note(const std::shared_ptr<Note> &note) { return *note; }

// The iterator holds the element, and overwrites it at each step.
class Lines {
public:
    struct Cursor {
        std::string line;
        const std::string &operator*() const { return line; }
        Cursor &operator++() { line += line; return *this; }
        bool operator!=(const Cursor &other) const { return line.size() != other.line.size(); }
    };
    Cursor begin() const { return {std::string(16, 'a')}; }
    Cursor end() const { return {std::string(128, 'a')}; }
};

// A derived class puts its members in these bases' unused bytes.
struct Empty {};
struct Padded { Padded() {} long wide = 1; char narrow = 2; };
struct Tenant : Empty, Padded { char lodger = 3; ~Tenant() {} };
struct PlainTenant : Padded { char lodger = 3; };
struct Packer { [[no_unique_address]] Padded padded; char lodger = 3; ~Packer() {} };
inline Padded &padded_of(Tenant &tenant) { return tenant; }

}  // namespace fleeting
