#pragma once
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace shop {

enum class Size { Small, Large, Count };
constexpr Size usual = Size::Large;
inline int millilitres(Size size) {
    static const int table[] = {200, 400};
    return table[int(size)];
}

// Copies share the count, and a failed `take` leaves it negative.
class Stock {
public:
    explicit Stock(int count) : count_(std::make_shared<int>(count)) {}
    Stock(const Stock &) = default;
    int count() const { return *count_; }
    const Stock &take(int wanted) const {
        if ((*count_ -= wanted) < 0) throw std::range_error("sold out");
        return *this;
    }
    void restock() const noexcept { if (*count_ < 0) *count_ = 0; }

private:
    std::shared_ptr<int> count_;
};
inline void mend(const Stock &stock) noexcept { stock.restock(); }
inline void take_from(Stock &stock, int wanted) { stock.take(wanted); }
inline int count_of(Stock stock) { return stock.count(); }

class Recipe {
public:
    Recipe &shots(const int &new_shots) { return shots_ = new_shots, *this; }
    const int &shots() const { return shots_; }

private:
    int shots_ = 1;
};

class MachineImpl {
public:
    MachineImpl(int shots, int heat = 90) : shots_(shots), heat_(heat) {}
    explicit MachineImpl(const Recipe &recipe) : MachineImpl(recipe.shots()) {}
    virtual ~MachineImpl() = default;
    int brew() { return made_ += shots_; }
    int heat() const { return heat_; }

private:
    int shots_, heat_, made_ = 0;
};
inline int brew_twice(MachineImpl &machine) { return machine.brew(), machine.brew(); }

template <class T> class Holder {
public:
    Holder(std::shared_ptr<T> held) : held_(std::move(held)) {}
    const T &operator*() const { return *held_; }

private:
    std::shared_ptr<T> held_;
};
class Machine : public Holder<MachineImpl> {
public:
    using Holder::Holder;
};

template <class T> struct Slice {
    Slice(const T *start, std::size_t length) : start(start), length(length) {}
    const T *data() const { return start; }
    std::size_t size() const { return length; }
    const T *start;
    std::size_t length;
};
template <class T> struct MaybeSlice : std::optional<Slice<T>> {
    using std::optional<Slice<T>>::optional;
};
inline int last_or(MaybeSlice<int> prices, int otherwise) { return prices ? prices->start[prices->length - 1] : otherwise; }
inline int nothing(std::nullopt_t) { return 7; }

inline int price(int cups) { return cups; }
inline int price(int cups, bool rounded) { return cups + rounded; }
inline int price(double cups) { return int(cups * 10); }
inline int price(double cups, bool rounded) { return int(cups * 10) + rounded; }

inline int unit() { return 1; }
template <class T> T unit() { return T(2); }

inline int internal_secret() { return 0; }

}  // namespace shop
