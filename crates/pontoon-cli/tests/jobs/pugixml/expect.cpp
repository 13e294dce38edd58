#include <iostream>
#include <pugixml.hpp>
#include <vector>

int main() {
    pugi::xml_document document;
    document.load_string("<shop><item name='tea' price='4'/><item name='jam' price='7'/></shop>");
    pugi::xml_node shop = document.child("shop");
    pugi::xml_node added = shop.append_child("item");
    added.append_attribute("name").set_value("oil");
    added.append_attribute("price").set_value(9);

    std::vector<pugi::xml_node> items;
    for (pugi::xml_node item = shop.first_child(); !item.empty(); item = item.next_sibling()) items.push_back(item);
    for (pugi::xml_node item : items)
        std::cout << item.attribute("name").value() << " " << item.attribute("price").as_int() << "\n";
    for (const pugi::xpath_node &found : document.select_nodes("//item[@price > 5]"))
        std::cout << "dear: " << found.node().attribute("name").value() << "\n";
}
