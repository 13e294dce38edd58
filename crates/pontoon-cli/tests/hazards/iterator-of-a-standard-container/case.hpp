// The members of a map's iterator do not name its element, and no body is inline.
#include <map>
class Tree {
    std::map<int, int> *nodes;
public:
    class Cursor {
        friend Tree;
        std::map<int, int>::iterator at;
    public:
        int value() const;
    };
    Tree();
    Tree(const Tree &) = delete;
    ~Tree();
    Cursor first() const;
};
