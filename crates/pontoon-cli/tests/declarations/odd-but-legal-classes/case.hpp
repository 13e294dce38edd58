// A class that forbids `new`, shared ownership that is counted, and members whose names a later macro takes.
#include <memory>
#include <string>

struct Guard {
    explicit Guard(std::string name) : name(name) {}
    static void *operator new(std::size_t) = delete;
    static void operator delete(void *) = delete;
    std::string name;
};
inline Guard guard() { return Guard("night"); }

class Scoped {
    static void *operator new(std::size_t);

public:
    std::string text = "here";
};

struct Lamp { std::string colour = "red"; };
struct Room {
    std::shared_ptr<Lamp> lamp = std::make_shared<Lamp>();
    std::shared_ptr<Lamp> share() const { return lamp; }
    int major() const { return 1; }
    int minor(int step = 2) const { return step; }
    static int emit() { return 3; }
    std::string slots = "four";
};

#define major(device) ((device) >> 8)
#define minor 99
#define emit
#define slots
