// C++ calling Rust, and what happens when the Rust fails.
#pragma once
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace relay {

class Guard {
public:
    Guard() { ++open_; }
    ~Guard() { --open_; }
    static int open() noexcept { return open_; }
private:
    static inline thread_local int open_ = 0;
};

inline int apply(const std::function<int(int)> &step, int to) { Guard guard; return step(to); }
inline int apply_noexcept(const std::function<int(int)> &step) noexcept { Guard guard; return step(1); }
inline void refuse(int code) { throw std::length_error(std::to_string(code)); }
inline std::string catching(const std::function<void()> &action) {
    try { action(); } catch (const std::length_error &error) { return error.what(); }
    return "nothing";
}
inline void each_word(const std::function<void(std::string_view)> &visit) { visit("one"); visit("two"); }
inline std::string edited(const std::function<std::vector<std::string>(std::string &)> &edit) {
    std::string text = "draft";
    for (const auto &word : edit(text)) text += word;
    return text;
}
inline int chain(const std::vector<std::function<int(int)>> &steps) {
    int value = 0;
    for (const auto &step : steps) value = step(value);
    return value;
}
inline std::function<std::string(const std::string &, int)> repeater() {
    return [](const std::string &text, int times) {
        if (times < 0) refuse(times);
        std::string all;
        while (times--) all += text;
        return all;
    };
}
inline std::function<void()> no_function() { return {}; }

class Filter {
public:
    virtual ~Filter() = default;
    virtual int weigh(int number) const { return number < 0 ? (refuse(number), 0) : number; }
    virtual int weigh_quietly(int number) const noexcept { return number; }
    virtual std::vector<std::string> split(const std::string &text) { return {text}; }
    int total(int a, int b) const { Guard guard; return weigh(a) + weigh(b); }
protected:
    int secret() const { return 99; }
};
inline int weigh_elsewhere(std::unique_ptr<Filter> filter) {
    int weight = 0;
    std::thread([&] { weight = filter->weigh(5); filter.reset(); }).join();
    return weight;
}

}  // namespace relay
