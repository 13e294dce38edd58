// A const method can change what its object only points at, and so free what that has lent.
#include <string>

struct Doc {
    std::string text = std::string(40, 'a');
    auto copy() const { return [text = text] { return text.size(); }; }
};
struct Edit {
    Doc &doc;
    int times;
    void grow() const { doc.text = std::string(doc.text.size() * times, 'b'); }
    const std::string &text() const { return doc.text; }
};
inline auto grower(Doc &doc) {
    return [&doc]() -> const std::string & { return doc.text = doc.text + doc.text; };
}
