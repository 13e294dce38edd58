// Each default is followed by something that takes its names. `last` makes a caller skip the others.
#include <climits>
#include <map>
#include <string>

constexpr int size = 1;
inline int pick(long) { return 10; }
namespace inner {
inline int outer_name(int n = size, int last = 0) { return n + last; }
constexpr int size = 200;
inline int both_names(int n = size + ::size, int last = 0) { return n + last; }
}
inline int early_overload(int n = pick(1), int last = 0) { return n + last; }
inline int pick(int) { return 20; }

#define DEPTH 3
constexpr int breadth = 6;
inline int early_macros(int n = DEPTH * breadth, int last = 0) { return n + last; }
#undef DEPTH
#define DEPTH 4
#define breadth 7

struct Near { static constexpr int k = 2; struct Unit { int v = 5; }; };
struct Far { static constexpr int k = 30; struct Unit { int v = 600; }; };
class Holder : public Near {
    static const int hidden = 4000;
    enum { Secret = 50000 };
public:
    static int mixed(int n = Far::k + k + Unit().v + Far::Unit().v + hidden + Holder::Secret, int last = 0) {
        return n + last;
    }
};

template <class T, int N> struct Box {
    static constexpr int k = 2 * N;
    static int sized(int n = sizeof(T) + N + k, int last = 0) { return n + last; }
};
using SmallBox = Box<short, 7>;

inline std::string text(std::string s = "$0 $name $self size", char c = '$', int last = 0) {
    return s + c + std::to_string(last);
}
inline int commas(std::map<int, int> m = std::map<int, int>{{1, 2}}, bool b = size < 2, int last = 0) {
    return m.at(1) + b + last;
}
inline int lambda(int n = [](int size) { return size >> 1; }(INT_MAX), int last = 0) { return n + last; }
inline int line(int n = __LINE__) { return n; }
int declared_twice(int n, int last = 0);
inline int declared_twice(int n = 8, int last) { return n + last; }

#define TEN(p) int p##0 = 0, int p##1 = 1, int p##2 = 2, int p##3 = 3, int p##4 = 4, \
               int p##5 = 5, int p##6 = 6, int p##7 = 7, int p##8 = 8, int p##9 = 9
inline int seventy(TEN(a), TEN(b), TEN(c), TEN(d), TEN(e), TEN(f), TEN(g)) {
    return a0 + 10 * a1 + 100 * g3 + 1000 * g4 + 10000 * g9;
}
