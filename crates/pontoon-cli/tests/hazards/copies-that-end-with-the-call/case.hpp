// C++ gets a copy of Rust's array, and a `std::function` around Rust's closure.
#include <functional>
#include <string>
#include <vector>

inline const std::string &second(const std::string (&words)[2]) { return words[1]; }
inline const std::vector<int> &last(const std::vector<int> (&rows)[2]) { return rows[1]; }

class Task {
public:
    explicit Task(const std::function<int()> &work) : work_(work) {}
    int run() const { return work_(); }

private:
    const std::function<int()> &work_;
};
inline auto deferred(const std::function<int()> &work) { return [&work] { return work(); }; }
inline auto copied(const std::function<int()> &work) { return [work] { return work(); }; }
