// `format` frees what it lent before. `title` fills its cache once.
#include <string>
class Label {
    mutable std::string buffer, cache;
public:
    const std::string &format(int width) const { buffer = std::string(width, 'x'); return buffer; }
    const std::string &title() const { if (cache.empty()) cache = "title"; return cache; }
};
