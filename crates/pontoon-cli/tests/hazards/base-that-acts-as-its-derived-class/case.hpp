#include <string>

template <class D> struct Named {
    int calls = 2;
    std::string name() const { return static_cast<const D *>(this)->text; }
};
struct Thing : Named<Thing> { std::string text = std::string(40, 'x'); };

// This base only holds its derived class, and can stand alone.
template <class T> struct List { int count = 0; };
struct Tree : List<Tree> {};
