#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace scene {

struct Point {
    int x, y;
};

class Style {
public:
    void widen(int by) { width_ += by; }
    int width() const { return width_; }

private:
    int width_ = 1;
    std::string name_;
};

class Texture {
public:
    void paint(int shade) { *shade_ = shade; }
    int shade() const { return *shade_; }

private:
    std::shared_ptr<int> shade_ = std::make_shared<int>(0);
};

struct Tally {
    int count = 0;
};
struct Counter : Tally {
    int bump() { return ++count; }
};

struct Shape {
    virtual ~Shape() = default;
    virtual int corners() const { return 0; }
};
struct Square : Shape {
    int corners() const override { return 4; }
};

class Widget {
public:
    virtual ~Widget() = default;
    virtual const Style &style() const { return style_; }
    const std::vector<int> &sizes() const { return sizes_; }
    void clear() { sizes_ = std::vector<int>(); }

private:
    Style style_;
    std::vector<int> sizes_{7};
};

class Core {
public:
    const std::vector<int> &items() const { return *items_; }
    Core &shrink() { return items_->pop_back(), *this; }

protected:
    std::shared_ptr<std::vector<int>> items_ = std::make_shared<std::vector<int>>(std::vector{1, 2, 3});
};

struct Placed {
    Point origin{5, 6};
};

class Node : public Core, public Placed {
public:
    void grow() { *items_ = std::vector<int>(1000, 9), ++origin.x; }
    const Style &hover() const { return hover_; }
    Style &hover() { return hover_; }
    Point anchor() const { return anchor_; }
    Point &anchor() { return anchor_; }
    const Point &centre() const { return anchor_; }
    const Shape &shape() const { return square_; }

    Style style;
    Point position{1, 2};
    std::vector<int> layers{1, 2};
    std::optional<Point> pivot{Point{3, 4}};
    std::string label = "root";
    int margins[2] = {3, 4};
    Texture texture;
    Counter frames;
    Widget widget;

private:
    Style hover_;
    Point anchor_{8, 9};
    Square square_;
};

struct Light : Node {
    const std::vector<int> &rays() const { return *items_; }
    Point direction{0, 1};
};

}  // namespace scene
