// In Rust, a parameter that is called like a constant in scope is a pattern.
namespace units {
enum level { Low };
const int limit = 3;
enum { width = 2 };
inline int scaled(int x, int by = 2) { return x * by; }
inline int taken(int) { return 1; }
}
namespace near { using namespace units; }
namespace far {
using namespace near;
using units::scaled;
using units::taken;
inline int taken(char, char) { return 2; }
inline int sum(int level, int limit, int width = 100) { return level + limit + width; }
}

enum class Mode { Plain, Bold };
using mode = Mode;
using base = Mode;
inline int paint(int x, Mode mode = Mode::Bold) { return x + int(mode); }
struct Tool { virtual ~Tool() = default; virtual int use(int mode) { return mode; } };
