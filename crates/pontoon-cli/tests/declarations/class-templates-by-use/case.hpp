// No signature and no alias names an instantiation, so only the Rust program's names do.
#include <string>
#include <vector>

namespace yard {

struct Crate { int weight; };

template <class T, int Limit = 2> class Stack {
public:
    bool push(const T &item) { return items_.size() < Limit && (items_.push_back(item), true); }
    const T &top() const { return items_.back(); }

private:
    std::vector<T> items_;
};
template <class T> using Single = Stack<T, 1>;

}  // namespace yard
