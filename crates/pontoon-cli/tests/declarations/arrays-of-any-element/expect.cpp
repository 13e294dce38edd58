#include "case.hpp"
#include <iostream>

int main() {
    Shelf shelf;
    shelf.names[1] = "a name that is too long to be short";
    shout(shelf.names);
    shelf.jars[1][0].grams = 7;
    shelf.tallies[1].push_back(4);
    shelf.spare[0] = std::make_unique<Jar>();
    shelf.visits[3] += 2;
    std::cout << shelf.all()[1] << " " << seasons[1] << " " << joined({"a", "b", "c"}) << "\n";
    std::cout << shelf.jars[1][0].grams << " " << shelf.tallies[1][0] << " " << shelf.spare[0]->label << " " << shelf.visits[3] << "\n";
    std::cout << weight({shelf.jars[1][0], shelf.jars[1][0]}) << " " << squares(4)[3] << " " << total(squares(4), 4) << "\n";
    std::cout << total(std::unique_ptr<int[]>(new int[2]{20, 22}), 2) << " " << last_label(crate_of_jars()) << "\n";
}
