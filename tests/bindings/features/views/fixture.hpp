// Classes that point at others: what the headers show of them, and what rules add.
#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace shown {

struct Cell { int value; std::unique_ptr<Cell> next; };

class Node {
public:
    explicit operator bool() const { return cell_; }
    int value() const { return cell_->value; }
    Node next() const { return Node(cell_->next.get()); }
    Node append(int value) { cell_->next.reset(new Cell{value, std::move(cell_->next)}); return next(); }
private:
    friend class Chain;
    explicit Node(Cell *cell) : cell_(cell) {}
    Cell *cell_;
};

class Chain {
public:
    Node first() const { return Node(head_.get()); }
private:
    std::unique_ptr<Cell> head_{new Cell{1, nullptr}};
};

// It frees what it points at.
class Blob {
public:
    explicit Blob(const std::string &text) : text_(new std::string(text)) {}
    Blob(const Blob &) = delete;
    ~Blob() { delete text_; }
private:
    std::string *text_;
};

class Log {
public:
    void attach(Chain &chain) { chain_ = &chain; }
    int look_at(Chain &chain) { return chain.first().value(); }
private:
    Chain *chain_ = nullptr;
};

inline const Chain *current = nullptr;
inline void make_current(const Chain &chain) { current = &chain; }

}  // namespace shown

namespace ruled {

struct Desk { std::string name = "a name that is too long to be inline"; };

// No member looks like a pointer.
class Ticket {
public:
    explicit Ticket(const Desk &desk);
    std::string desk() const;
private:
    uintptr_t desk_;
};

// It points into a table that never ends.
class Symbol {
public:
    explicit Symbol(const Desk &desk);
    std::string name() const { return *name_; }
private:
    const std::string *name_;
};

class Counter {
public:
    int bump() { return ++count_; }
private:
    int count_ = 0;
};

class Peeker {
public:
    size_t peek(const std::string &text);
    size_t hold(const std::string &text);
private:
    const std::string *text_ = nullptr;
};

}  // namespace ruled

namespace events {

struct Listener {
    virtual ~Listener() = default;
    virtual int hear() = 0;
};

// One for each thread, so that whoever is called can reach it.
class Bus {
public:
    static void on(std::function<int()> handler) { handler_ = std::move(handler); }
    static void join(Listener *listener) { listener_.reset(listener); }
    static void clear() { handler_ = nullptr; listener_.reset(); }
    static int fire() { return handler_ ? handler_() : listener_ ? listener_->hear() : -1; }
private:
    static inline thread_local std::function<int()> handler_;
    static inline thread_local std::unique_ptr<Listener> listener_;
};

}  // namespace events
