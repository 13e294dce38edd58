// The stream that stands for a Rust reader or writer ends with its call, so none of these keepers may get one.
#include <iostream>
#include <memory>
#include <vector>
class Parser {
    struct State;
    std::unique_ptr<State> state;
public:
    explicit Parser(std::istream &in);
    ~Parser();
    void restart(std::istream &in);
};
class Tee {
    std::ostream own;
public:
    explicit Tee(std::ostream &out) : own(out.rdbuf()) {}
};
struct Sink { virtual ~Sink() = default; };
std::unique_ptr<Sink> make_sink(std::ostream &out);
inline void redirect(std::ostream &out) { std::clog.rdbuf(out.rdbuf()); }
inline std::ostream *&log_stream() { static std::ostream *stream; return stream; }
inline void log_to(std::ostream &out) { log_stream() = &out; }

// This one has nowhere to keep it.
struct Row {
    explicit Row(std::istream &in);
    std::vector<int> cells;
};
