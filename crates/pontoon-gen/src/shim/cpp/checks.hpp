// Tells Rust of a precondition that does not hold, or of a status that is a failure.
namespace pontoon {

// The start of `glue::Verdict`.
struct Verdict {
    void (*report)(void *, int is_status, long long code, const char *text, std::size_t size, Thrown *object);
};

__attribute__((cold)) inline void breach(void *verdict, const char *text) {
    static_cast<Verdict *>(verdict)->report(verdict, false, 0, text, std::strlen(text), nullptr);
}

template <class T> auto code_of(const T &error, int) -> std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, long long> {
    return static_cast<long long>(error);
}
template <class T> auto code_of(const T &error, long) -> decltype(error.category(), 0LL) { return error.value(); }
template <class T> long long code_of(const T &, ...) { return 0; }

// The higher a rank, the sooner its way is tried.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};

template <class T> auto text_of(const T &text, Rank<4>) -> decltype(std::string(text.data(), text.size())) {
    return std::string(text.data(), text.size());
}
template <class T> auto text_of(const T &error, Rank<3>) -> decltype(std::string(error.message())) { return std::string(error.message()); }
template <class T> auto text_of(const T &error, Rank<2>) -> decltype(std::string(error.what())) { return error.what(); }
template <class T> auto text_of(const T &error, Rank<1>) -> decltype(value<std::ostream &>() << error, std::string()) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> && std::is_convertible_v<T, long long>) return "";
    else return printed([&](std::ostream &stream) { stream << error; });
}
template <class T> std::string text_of(const T &, Rank<0>) { return ""; }
template <class T> std::string text_of(const T &error) { return text_of(error, Rank<4>()); }

// Rust gets the object in the way that it gets an exception's, though nothing is thrown.
template <bool KeepsObject, class T> void fail(void *verdict, long long code, const std::string &text, T &error) {
    Thrown *object = nullptr;
    if constexpr (KeepsObject && std::is_copy_constructible_v<T>)
        object = new Thrown{[](Thrown *self) { delete self; }, {"", 0}, {"", 0}, nullptr, std::make_exception_ptr(std::move(error)), {}, {}};
    static_cast<Verdict *>(verdict)->report(verdict, true, code, text.data(), text.size(), object);
}

}  // namespace pontoon
