#include "case.hpp"
Tree::Tree() : nodes(new std::map<int, int>{{1, 42}}) {}
Tree::~Tree() { delete nodes; }
int Tree::Cursor::value() const { return at->second; }
Tree::Cursor Tree::first() const {
    Cursor cursor;
    cursor.at = nodes->begin();
    return cursor;
}
