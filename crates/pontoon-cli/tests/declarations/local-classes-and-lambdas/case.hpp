// Results whose types only `auto` can name.
#include <string>

namespace mill {

inline auto divide(int a, int b) {
    struct Parts { int quotient, remainder; };
    return Parts{a / b, a % b};
}
inline auto split(double x) {
    struct Parts { double whole, rest; };
    return Parts{double(int(x)), x - int(x)};
}
inline auto greeter(std::string name) {
    return [name](const std::string &start) { return start + ", " + name; };
}
inline auto counter() { return [count = 0]() mutable { return ++count; }; }

struct Sack {
    std::string grain = "rye";
    auto measure() const { return [this] { return grain.size(); }; }
    auto tag() const {
        class Tag {
        public:
            explicit Tag(std::string text) : text_(text) {}
            std::string text() const { return text_; }

        private:
            std::string text_;
        };
        return Tag(grain + " flour");
    }
};

}  // namespace mill
