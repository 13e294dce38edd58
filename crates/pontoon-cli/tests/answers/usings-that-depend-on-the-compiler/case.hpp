namespace portable {
constexpr int lanes = 1;
inline int speed() { return 1; }
inline int steady() { return 7; }
}
namespace tuned {
constexpr int lanes = 4;
inline int speed() { return 4; }
}

using portable::steady;
namespace always = portable;
#ifdef __clang__
using portable::lanes;
using portable::speed;
namespace current = portable;
#else
using tuned::lanes;
using tuned::speed;
namespace current = tuned;
#endif
