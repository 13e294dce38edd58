// Nothing in the header uses `Rows<long>::Cursor`, so its members are not known when `first` is read.
#include <vector>
template <class T> class Rows {
    std::vector<T> cells{4, 5};
public:
    class Cursor {
        const Rows *rows;
    public:
        explicit Cursor(const Rows *rows) : rows(rows) {}
        T get() const { return rows->cells[0]; }
    };
    Cursor first() const { return Cursor(this); }
};
using LongRows = Rows<long>;
