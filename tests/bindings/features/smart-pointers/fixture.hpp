// Smart pointers keep their deleters and their counts on both sides.
#pragma once
#include <memory>
#include <string>
#include <vector>

namespace zoo {

inline thread_local int alive = 0, retired = 0;
inline int alive_count() noexcept { return alive; }
inline int retired_count() noexcept { return retired; }

struct Tagged { virtual ~Tagged() = default; long tag = 11; };
class Animal {
public:
    Animal() { ++alive; }
    Animal(const Animal &) = delete;
    virtual ~Animal() { --alive; }
    virtual int legs() const { return 4; }
};
class Bird : public Tagged, public Animal {
public:
    int legs() const override { return 2; }
};

inline std::unique_ptr<Animal> adopt(bool bird) { return bird ? std::unique_ptr<Animal>(new Bird) : nullptr; }
inline int release(std::unique_ptr<Animal> animal) { return animal->legs(); }
inline int release_if_any(std::unique_ptr<Animal> animal) { return animal ? animal->legs() : 0; }
inline int inspect(const std::unique_ptr<Animal> &animal) { return animal->legs(); }
inline int inspect_if_any(const std::unique_ptr<Animal> &animal) { return animal ? animal->legs() : 0; }
inline void replace(std::unique_ptr<Animal> &animal) { animal = std::make_unique<Bird>(); }
inline std::unique_ptr<std::string> exclaim(std::unique_ptr<std::string> text) { *text += "!"; return text; }

struct Retire {
    int weight;
    void operator()(Animal *animal) const { retired += weight; delete animal; }
};
inline std::unique_ptr<Animal, Retire> hire(int weight) { return {new Bird, Retire{weight}}; }
inline int dismiss(std::unique_ptr<Animal, Retire> animal) { return animal.get_deleter().weight; }
inline std::unique_ptr<Animal, void (*)(Animal *)> borrow() { return {new Animal, [](Animal *it) { ++retired; delete it; }}; }

inline std::shared_ptr<Bird> share(int weight) { return {new Bird, Retire{weight}}; }
inline std::shared_ptr<int> share_number(int number) { return std::make_shared<int>(number); }
inline long owners(const std::shared_ptr<Animal> &animal) { return animal.use_count(); }

class Pen {
public:
    void add(std::shared_ptr<Animal> animal) { animals_.push_back(std::move(animal)); }
    std::vector<std::shared_ptr<Animal>> all() const { return animals_; }
    std::weak_ptr<Animal> watch() const { return animals_.at(0); }
    std::unique_ptr<Animal> keeper;
    std::weak_ptr<const Animal> favourite;
private:
    std::vector<std::shared_ptr<Animal>> animals_;
};
inline bool is_gone(const std::weak_ptr<Animal> &animal) { return animal.expired(); }
inline int legs_or_none(std::weak_ptr<Animal> animal) { return animal.expired() ? 0 : animal.lock()->legs(); }
inline bool same_owner(const std::weak_ptr<Animal> &a, const std::weak_ptr<Animal> &b) {
    return !a.owner_before(b) && !b.owner_before(a);
}
inline void forget_the_gone(std::vector<std::weak_ptr<Animal>> &animals) {
    for (auto it = animals.begin(); it != animals.end();) it = it->expired() ? animals.erase(it) : it + 1;
}

}  // namespace zoo
