// Private pointers lead into public fields. Nothing leads into `notes`.
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>
struct Item { int price; };
struct Stock {
    std::vector<std::unique_ptr<Item>> items;
    std::vector<double> notes;
    void add(int code, int price) { index[code] = items.emplace_back(new Item{price}).get(); }
    int price(int code) const { return index.at(code)->price; }
private:
    std::map<int, Item *> index;
};
struct Words {
    Words();
    std::string text;
private:
    std::vector<std::string_view> words;
};
