// C arrays whose elements are not plain, and `unique_ptr<T[]>`.
#include <atomic>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

struct Jar { std::string label = "empty"; int grams = 0; };
struct Shelf {
    std::string names[3];
    Jar jars[2][2];
    std::vector<int> tallies[2];
    std::unique_ptr<Jar> spare[2];
    std::atomic<int> visits[4]{};
    const std::string (&all() const)[3] { return names; }
};
inline const std::string seasons[2] = {"wet", "dry"};

inline std::string joined(const std::string (&words)[3]) { return words[0] + words[1] + words[2]; }
inline void shout(std::string (&words)[3]) { for (auto &word : words) word += "!"; }
inline int weight(const Jar (&jars)[2]) { return jars[0].grams + jars[1].grams; }

inline std::unique_ptr<int[]> squares(int count) {
    auto all = std::make_unique<int[]>(count);
    for (int at = 0; at < count; ++at) all[at] = at * at;
    return all;
}
inline int total(std::unique_ptr<int[]> numbers, int count) { return std::accumulate(&numbers[0], &numbers[count], 0); }
inline std::unique_ptr<Jar[]> crate_of_jars() { return std::make_unique<Jar[]>(3); }
inline std::string last_label(std::unique_ptr<Jar[]> jars) { return jars[2].label; }
