#include <functional>
#include <map>
#include <string>

class Pantry {
public:
    void stock(const std::string &item, int grams = 500) { shelf[item] += grams; }
    int weight(const std::string &item) const { return shelf.at(item); }
    void each(std::function<void(const std::string &, int)> visit) const {
        for (auto &[item, grams] : shelf) visit(item, grams);
    }
    std::map<std::string, int> shelf;
};

struct Cook {
    virtual ~Cook() = default;
    virtual std::string dish() const = 0;
    virtual int minutes() const { return 20; }
    std::string order() const { return dish() + " in " + std::to_string(minutes()); }
};

#include <memory>
#include <optional>

struct Step { std::string text; std::unique_ptr<Step> next; };

class Bookmark {
    Step *step;
public:
    explicit Bookmark(Step &step) : step(&step) {}
    const std::string &text() const { return step->text; }
    std::optional<Bookmark> next() const {
        return step->next ? std::optional(Bookmark(*step->next)) : std::nullopt;
    }
};

class Recipe {
    std::unique_ptr<Step> steps{new Step{"serve", nullptr}};
public:
    void prepend(std::string text) { steps.reset(new Step{text, std::move(steps)}); }
    Bookmark first() const { return Bookmark(*steps); }
};
