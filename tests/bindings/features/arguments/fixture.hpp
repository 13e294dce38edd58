// What a parameter takes besides its own type. Each function tells which overload was called, and with what.
#pragma once
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace paint {

struct Layer {
    explicit Layer(int depth) : depth_(std::make_shared<int>(depth)) {}
    int depth() const { return *depth_; }
    long shares() const { return depth_.use_count(); }

private:
    std::shared_ptr<int> depth_;
};

inline Layer operator+(const Layer &a, const Layer &b) { return Layer(a.depth() + b.depth()); }
inline Layer operator-(const Layer &a) {
    if (a.depth() == 0) throw std::domain_error("no negative zero");
    return Layer(-a.depth());
}

struct Level {
    Level(double value) : text(std::to_string(int(value))) {}
    Level(int value) : text(std::to_string(value)) {}
    std::string text;
};

struct Shade {
    Shade(int value) : value(value) {}
    int value;
};

struct Canvas {
    explicit Canvas(std::string name) : name(std::move(name)) {}
    std::string name;
};
struct Poster : Canvas {
    Poster() : Canvas("poster") {}
};

inline std::string name_of(const Canvas &canvas) { return canvas.name; }

inline int total(const std::vector<Layer> &layers) {
    int sum = 0;
    for (const Layer &layer : layers) sum += layer.depth();
    return sum;
}

inline std::string above(const Layer &, const Layer &other, int margin = 0) { return "layer " + std::to_string(other.depth() + margin); }
inline std::string above(const Layer &, Shade other, bool strictly = false) { return "shade " + std::to_string(other.value + strictly); }

inline std::string mix(const Layer &, const Layer &) { return "layer layer"; }
inline std::string mix(const Layer &, const Level &) { return "layer level"; }
inline std::string mix(const Level &, const Layer &) { return "level layer"; }

inline std::string label(const char *) { return "text"; }
inline std::string label(unsigned) { return "unsigned"; }
inline std::string label(int) { return "int"; }
inline std::string label(double) { return "double"; }
inline std::string label(bool) { return "bool"; }

// A literal would fit both, so the plain name keeps to the first.
inline std::string count(long) { return "long"; }
inline std::string count(unsigned long) { return "unsigned long"; }

inline std::string named(const std::string &name) { return "name " + name; }
inline std::string named(long number) { return "number " + std::to_string(number); }

inline std::string fill(std::optional<long> count, std::optional<std::vector<long>> sizes = {}, std::optional<std::string> unit = {}) {
    return std::to_string(count.value_or(-1)) + " " + std::to_string(sizes ? sizes->size() : 9) + " " + unit.value_or("-");
}

struct Same {};
inline std::string pad(std::variant<Shade, Same> padding) {
    return padding.index() ? "same" : std::to_string(std::get<0>(padding).value);
}

inline std::string clamp(std::optional<Layer> low = {}, std::optional<Layer> high = {}) {
    return "layers " + std::to_string(low ? low->depth() : 0) + " " + std::to_string(high ? high->depth() : 0);
}
inline std::string clamp(std::optional<Shade> low, std::optional<Shade> high = {}) {
    return "shades " + std::to_string(low ? low->value : 0) + " " + std::to_string(high ? high->value : 0);
}

struct BrushOptions {
    BrushOptions &width(int new_width) { return width_ = new_width, *this; }
    BrushOptions &tip(const std::string &new_tip) { return tip_ = new_tip, *this; }
    int width() const { return width_; }
    std::string tip() const { return tip_; }

private:
    int width_ = 1;
    std::string tip_ = "round";
};

inline std::string stroke(int length, const BrushOptions &options = BrushOptions().width(3)) {
    return std::to_string(length / options.width()) + " " + options.tip();
}

}  // namespace paint
