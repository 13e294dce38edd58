// The braces hide the conversion from the string to its view.
#include <string>
#include <string_view>
#include <vector>
struct Token { std::string_view text; int kind; };
class Lexer {
    std::string source = "a source that is too long to be inline";
public:
    Token first() const { return {source, 1}; }
    std::vector<Token> all() const { return {{source, 1}}; }
};
