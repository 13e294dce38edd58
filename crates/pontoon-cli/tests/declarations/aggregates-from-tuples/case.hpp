// Callers write braces for each of these.
#include <string>
#include <vector>

struct Point { int x, y; };
struct Guest { std::string name; int nights; std::vector<int> rooms; };
struct Options { bool is_loud = true; int retries = 3; };
struct Stamp { const int pence; const char mark; };

inline int area(const Point &corner) { return corner.x * corner.y; }
inline std::string bill(const Guest &guest) { return guest.name + " " + std::to_string(guest.nights * guest.rooms.size()); }
inline int tries(const Options &options) { return options.retries + options.is_loud; }
inline int worth(Stamp stamp) { return stamp.pence + stamp.mark; }
