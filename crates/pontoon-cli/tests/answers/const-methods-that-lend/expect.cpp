#include <iostream>
#include <vector>

#include "case.hpp"

int main() {
    Editor editor;
    Doc other;
    editor.doc().title = "notes";
    editor[0] += 2;
    editor.last().title = "last";
    editor.shared().title = "common";
    std::cout << editor.doc().title << ' ' << editor.shared().title << ' ' << editor[0] << ' ' << editor.stamp(other).title << '\n';
    Words text("one two three");
    std::vector<std::string> words(text.begin(), text.end());
    std::cout << words[0] << ' ' << words[2] << '\n';
}
