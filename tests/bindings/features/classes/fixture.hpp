// What classes can do beyond plain methods: traits, conversions, bases, allocation and templates.
#pragma once
#include <cstdint>
#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace shop {

class Name {
public:
    Name(const std::string &text) : text_(text) {}
    Name(int number) : text_("#" + std::to_string(number)) {
        if (number < 0) throw std::range_error("negative");
    }
    std::string text() const { return text_; }
    Name operator+(const Name &other) const { return text_ + other.text_; }
    Name &operator+=(const Name &other) { text_ += other.text_; return *this; }
    bool operator==(const Name &other) const { return text_ == other.text_; }
    bool operator<(const Name &other) const { return text_ < other.text_; }
    friend std::ostream &operator<<(std::ostream &out, const Name &name) { return out << '<' << name.text_ << '>'; }
private:
    std::string text_;
};
inline std::string greet(const Name &name) { return "hello " + name.text(); }
inline std::string consume(Name name) { return name.text(); }

struct Price {
    Price(int cents) : cents(cents) {}
    Price(double units) : cents(units * 100) {}
    int cents;
};
inline std::ostream &operator<<(std::ostream &out, Price price) { return out << price.cents << 'c'; }
inline int with_tax(const Price &price) { return price.cents * 11 / 10; }

class Basket {
public:
    void add(int item) { items_.push_back(item); }
    std::vector<int>::const_iterator begin() const { return items_.begin(); }
    std::vector<int>::const_iterator end() const { return items_.end(); }
    std::vector<int>::iterator begin() { return items_.begin(); }
    std::vector<int>::iterator end() { return items_.end(); }
    const int &operator[](std::size_t at) const { return items_.at(at); }
    int &operator[](std::size_t at) { return items_.at(at); }
private:
    std::vector<int> items_;
};

// Its elements are made on the way, its end has another type, and it throws at 13.
class Countdown {
public:
    struct End {};
    struct Step {
        int at;
        std::string operator*() const { return std::to_string(at); }
        Step &operator++() { if (--at == 13) throw std::runtime_error("unlucky"); return *this; }
        bool operator!=(End) const { return at > 0; }
    };
    explicit Countdown(int from) : from_(from) {}
    Step begin() const { return {from_}; }
    End end() const { return {}; }
private:
    int from_;
};

struct Device {
    virtual ~Device() = default;
    virtual std::string kind() const { return "device"; }
    int serial = 1;
};
struct Scanner : virtual Device { int dpi = 300; };
struct Printer : virtual Device { int pages = 20; };
struct Copier : Scanner, Printer { std::string kind() const override { return "copier"; } };
inline std::string kind_of(const Device &device) { return device.kind(); }

class Counter {
public:
    explicit Counter(int start) : count_(start) {}
    int add(int by) { return count_ += by; }
protected:
    int peek() const { return count_; }
private:
    int count_;
};
class Till : private Counter {
public:
    using Counter::Counter;
    using Counter::add;
    using Counter::peek;
    int add(int by, int times) { return add(by * times); }
};

namespace detail { inline int opening_hour() { return 9; } struct Sign { int watts = 5; }; }
namespace hours { inline int closing_hour() { return 17; } }
using detail::opening_hour;
using detail::Sign;
using namespace hours;

class Pooled {
public:
    explicit Pooled(bool fails) { if (fails) throw std::runtime_error("no"); }
    Pooled(const Pooled &) {}
    ~Pooled() {}
    static void *operator new(std::size_t size) { ++taken_; return ::operator new(size); }
    static void operator delete(void *block) { ++given_; ::operator delete(block); }
    static int taken() noexcept { return taken_; }
    static int given() noexcept { return given_; }
private:
    static inline int taken_ = 0, given_ = 0;
};
inline Pooled make_pooled() { return Pooled(false); }

struct StackOnly {
    explicit StackOnly(int depth) : depth_(depth) {}
    ~StackOnly() {}
    static void *operator new(std::size_t) = delete;
    int depth() const { return depth_; }
private:
    int depth_;
};

class alignas(128) Aligned {
public:
    ~Aligned() {}
    int misalignment() const noexcept { return reinterpret_cast<std::uintptr_t>(this) % 128; }
};

// It points at itself, so a bytewise move would break it.
class Anchor {
public:
    Anchor() = default;
    Anchor(const Anchor &) {}
    bool is_in_place() const noexcept { return self_ == this; }
private:
    const Anchor *self_ = this;
};
inline Anchor pass(Anchor anchor) { return anchor; }

struct Grumpy { ~Grumpy() noexcept(false) { throw std::logic_error("not yet"); } };

template <class T> T twice(const T &value) { return value + value; }
struct Tag {
    std::string text = "42";
    template <class T> T as() const { return static_cast<T>(std::stod(text)); }
};
template <class T> struct Stock { T count{}; T more(T by) { return count += by; } };
struct Warehouse : Stock<long> { ~Warehouse() {} };
template <class T> using Pile = Stock<T>;

inline const std::string motto = "open late";
inline std::vector<int> lucky_numbers{3, 7};
inline thread_local int visitors = 0;

}  // namespace shop
