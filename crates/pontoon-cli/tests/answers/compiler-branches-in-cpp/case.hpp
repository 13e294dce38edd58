// Members, templates and whole declarations in a branch that libclang and gcc take differently.
#include <string>
#if __has_builtin(__builtin_assume)
#define LANES 4
#define USUAL Slow
using Count = int;
#else
#define LANES 9
#define USUAL Fast
using Count = long;
#endif

namespace lib {
enum class Width : short { Narrow = LANES, Wide };
enum Mode { Slow, Fast };
template <class T> struct Limits { static constexpr int lanes = LANES * sizeof(T); };
using IntLimits = Limits<int>;

struct Engine {
    static constexpr double ratio = LANES / 2.0;
    enum { Spare = LANES + 1 };
    int mix(int lanes = LANES, Mode mode = USUAL, int last = 0) const { return 100 * lanes + 10 * mode + last; }
#ifdef __clang__
    static std::string name(std::string first = "clang", int copies = 1) { return first + std::to_string(copies); }
#else
    static std::string name(std::string first = "gcc", int copies = 2) { return first + std::to_string(copies); }
#endif
};

// Their types differ, so these cannot be bound.
inline Count total() { return 5; }
class Meter {
public:
    explicit Meter(Count start) : count(start) {}
    Count count;
    int plain = 3;
    std::string unit;
    friend Count operator-(const Meter &meter) { return -meter.count; }
};
}

// Both read this alike, but only clang prefers the constructor that is not inherited.
#include <optional>
struct Bound { Bound(std::optional<long>) {} };
struct Stride : Bound {
    using Bound::Bound;
    Stride(long step) : Bound(step) {}
};

// A Cursor cannot be instantiated before its Tree.
template <class Tree> struct Cursor { using Step = typename Tree::Step; Step at; };
template <class T> class Tree {
public:
    using Step = T;
    ~Tree() {}
private:
    typename Cursor<Tree>::Step last{};
};
using IntTree = Tree<int>;
using IntCursor = Cursor<IntTree>;
