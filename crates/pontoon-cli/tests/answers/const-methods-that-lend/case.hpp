// What a const method lends is shared in Rust, and its `_mut` needs the object alone.
#include <iterator>
#include <memory>
#include <sstream>
#include <string>

struct Doc { std::string title = "untitled"; };

class Editor {
    std::unique_ptr<Doc> open = std::make_unique<Doc>();
    mutable int visits = 0;
    mutable Doc *recent = nullptr;
    std::shared_ptr<Doc> common = std::make_shared<Doc>();
public:
    Doc &doc() const { return *open; }
    operator Doc &() const { return *open; }
    int &operator[](int) const { return visits; }
    Doc &last() const { return recent ? *recent : *open; }
    Doc &shared() const { return *common; }
    Doc &stamp(Doc &other) const { other.title += "!"; return other; }
};

// Each step overwrites the value that the last one lent.
class Words {
    mutable std::istringstream in;
public:
    explicit Words(std::string text) : in(text) {}
    std::istream_iterator<std::string> begin() const { return in; }
    std::istream_iterator<std::string> end() const { return {}; }
};
