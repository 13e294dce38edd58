#include <iostream>
#include <toml++/toml.h>

int main() {
    auto table = toml::parse("[library]\nname = 'toml++'\nauthors = ['Mark']\n[dependencies]\ncpp = 17\n");
    std::cout << table["library"]["name"].value_or("") << " " << *table["dependencies"]["cpp"].value<long>() << "\n";
    table.insert_or_assign("answer", 42);
    std::cout << table << "\n";
}
