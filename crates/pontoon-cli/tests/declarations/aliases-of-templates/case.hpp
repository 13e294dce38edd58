#include <ostream>
#include <string>

namespace grid {

template <class D> struct Shape {
    int area() const { return static_cast<const D &>(*this).cells[0] * 2; }
    void clear() { static_cast<D &>(*this).cells[0] = 0; }
};
template <class D> std::ostream &operator<<(std::ostream &out, const Shape<D> &shape) { return out << "area " << shape.area(); }

template <class T, int N> struct Grid : Shape<Grid<T, N>> {
    Grid() = default;
    template <class It> Grid(It first, It last) : cells{T(last - first)} {}
    T cells[N] = {21};
};
using Square = Grid<int, 4>;
template <class T> using Row = Grid<T, 1>;
inline Row<float> row() { return {}; }

template <class T = long> struct Counter { T next() { return ++count; } T count = 0; };

struct Label {
    template <class T> explicit Label(const T &value) : text(std::to_string(value)) {}
    std::string text;
};

}  // namespace grid
