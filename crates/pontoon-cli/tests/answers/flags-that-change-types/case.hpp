// The environment's flags come first, and libclang is spared those that only gcc knows.
#include <string>
#include <vector>
enum Colour { Red, Blue = 200 };
struct Pixel { Colour colour; char shade; char tag[2]; char low : 3; };
constexpr char high = '\xe9';
#define GREETING "caf\xe9"
#define SHOWN (LEVEL + EXTRA)
inline Pixel pixel() { return {Blue, high, {high, 1}, 7}; }
inline std::string echo(const std::string &text, char last = '\xf0') { return text + last; }
inline std::vector<char> bytes() { return {high}; }
