// Declarations whose signatures leave out what `pontoon.toml` says.
#pragma once
#include <atomic>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#define RULES_LIMITS {3, 9}

namespace rules {

struct Limits { int low, high; };

inline int checked(int n) { return n < 0 ? throw std::out_of_range("below zero") : n; }
inline int trusting(int index) { return index; }
inline int hidden() { return 1; }
inline int clumsily_named(int n) { return n + 1; }
inline int area(int side) { return side * side; }
inline int area(int width, int height) { return width * height; }

struct Fault { int code; std::string explain() const { return "fault " + std::to_string(code); } };
inline void fail(int code) { throw Fault{code}; }

// Relocatable: nothing points at the object itself.
class Buffer {
public:
    explicit Buffer(std::size_t size) : bytes_(size, 7) {}
    std::size_t size() const noexcept { return bytes_.size(); }
private:
    std::vector<char> bytes_;
};
inline std::vector<Buffer> grown(const std::vector<Buffer> &buffers) {
    std::vector<Buffer> larger;
    for (const Buffer &buffer : buffers) larger.emplace_back(buffer.size() + 1);
    return larger;
}

template <class T> class Slice {
public:
    Slice(const T *data, std::size_t size) : data_(data), size_(size) {}
    const T *data() const { return data_; }
    std::size_t size() const { return size_; }
    const T *begin() const { return data_; }
    const T *end() const { return data_ + size_; }
private:
    const T *data_;
    std::size_t size_;
};

template <class T> class Maybe {
public:
    Maybe() = default;
    Maybe(T value) : values_{value} {}
    bool has_value() const { return !values_.empty(); }
    const T &operator*() const { return values_[0]; }
private:
    std::vector<T> values_;
};
inline Maybe<long> first(Slice<long> values) { return values.size() ? Maybe<long>(*values.data()) : Maybe<long>(); }

template <class T> class Counted {
public:
    explicit Counted(T *object = nullptr) : object_(object) { if (object_) ++object_->owners; }
    Counted(const Counted &other) : Counted(other.object_) {}
    ~Counted() { if (object_ && --object_->owners == 0) delete object_; }
    T *get() const { return object_; }
private:
    T *object_;
};
struct Node { int owners = 0; ~Node() {} };
inline Counted<Node> make_node() { return Counted<Node>(new Node); }
inline Counted<Node> same_node(const Counted<Node> &node) { return node; }

// Shared: its copies are one grid, and a const method changes it.
class Grid {
public:
    const Grid &resize(Slice<long> sizes) const { *sizes_ = std::vector<long>(sizes.begin(), sizes.end()); return *this; }
    Slice<long> sizes() const { return {sizes_->data(), sizes_->size()}; }
private:
    std::shared_ptr<std::vector<long>> sizes_ = std::make_shared<std::vector<long>>();
};

class Page {
public:
    explicit Page(std::string text) : text_(std::move(text)) {}
    const std::string &text() const { return text_; }
private:
    std::string text_;
};

class Book {
public:
    void write(const std::string &text) { pages_.emplace_back(text); }
    const Page *page(std::size_t at) const { return at < pages_.size() ? &pages_[at] : nullptr; }
    const Page &same_as(const Page &other) const {
        for (const Page &page : pages_) if (page.text() == other.text()) return page;
        throw std::out_of_range("no such page");
    }
    bool read(std::size_t at, std::string *text) const { return page(at) && (*text = page(at)->text(), true); }
    void measure(std::size_t &pages, std::vector<int> &lengths) const {
        pages = pages_.size();
        for (const Page &page : pages_) lengths.push_back(page.text().size());
    }
    bool copy_page(std::size_t at, Page **copy) const { return page(at) && (*copy = new Page(*page(at))); }
    void paste(Page *page) { pages_.push_back(*std::unique_ptr<Page>(page)); }
    int bookmarks() const { return bookmarks_; }
private:
    friend class Bookmark;
    std::vector<Page> pages_;
    mutable int bookmarks_ = 0;
};

// Borrowing: it points into its book, even while it is destroyed.
class Bookmark {
public:
    explicit Bookmark(const Book &book) : book_(book) { ++book_.bookmarks_; }
    Bookmark(const Bookmark &) = delete;
    ~Bookmark() { --book_.bookmarks_; }
    std::string next() { return book_.pages_.at(at_++).text(); }
private:
    const Book &book_;
    std::size_t at_ = 0;
};

class Tally {
public:
    int bump() const { return ++count_; }
private:
    mutable std::atomic<int> count_{0};
};
class Parcel {
public:
    std::string label = "fragile";
};

struct Listener { virtual ~Listener() = default; virtual void hear(int number) = 0; };
inline void tell(Listener &listener, int number) { listener.hear(number); }
struct Closed { virtual ~Closed() = default; virtual int value() const { return 1; } };

}  // namespace rules

namespace unrelated { inline int left_out() { return 0; } }
