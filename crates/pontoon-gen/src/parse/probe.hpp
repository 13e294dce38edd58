// Questions for the C++ compiler. Only the generator parses this; it is in no shim.
namespace pontoon_probe {

using pontoon::value;

template <class T> T made();
template <class T, class = void> constexpr bool has_new = false;
template <class T> constexpr bool has_new<T, decltype(void(new T(made<T>())))> = true;
template <class T, class = void> constexpr bool has_own_delete = false;
template <class T> constexpr bool has_own_delete<T, decltype(T::operator delete(value<void *>()))> = true;
template <class T, class = void> constexpr bool has_sized_delete = false;
template <class T> constexpr bool has_sized_delete<T, decltype(T::operator delete(value<void *>(), sizeof(T)))> = true;
template <class T, class = void> constexpr bool has_delete = false;
template <class T> constexpr bool has_delete<T, decltype(delete value<T *>())> = true;

// No `delete`, not even a base's, may reach a function of the class with memory that is not its own.
template <class T> constexpr bool needs_global_new() {
    if constexpr (__is_abstract(T) || !__is_destructible(T) || has_new<T>) return false;
    else return !has_own_delete<T> && !has_sized_delete<T> && (has_delete<T> || !__has_virtual_destructor(T));
}

// The bits are those of `ir::Traits`.
template <class T> constexpr unsigned traits() {
    bool shares_bytes = __is_empty(T);
    if constexpr (__is_trivially_copyable(T) && !__is_final(T) && !__is_union(T)) {
        struct Derived : T { char next; };
        shares_bytes = sizeof(Derived) == sizeof(T);
    }
    const bool bits[] = {
        sizeof(T) && __is_trivially_copyable(T) && __is_trivially_constructible(T, const T &),
        __is_destructible(T),
        __is_constructible(T, const T &),
        __is_constructible(T),
        __is_trivially_constructible(T),
        __is_polymorphic(T),
        __has_virtual_destructor(T),
        __is_abstract(T),
        __is_final(T),
        shares_bytes,
        needs_global_new<T>(),
        __is_aggregate(T),
    };
    unsigned all = 0;
    for (unsigned at = 0; at < sizeof bits; ++at) all |= unsigned(bits[at]) << at;
    return all;
}

template <std::size_t I, class... A> std::tuple_element_t<I, std::tuple<A...>> &&argument(void (*)(A...));

// Picks an overload by its parameters.
template <class... A> struct Pick {
    template <class R> static int plain(R (*)(A...));
    template <class R, class C> static int plain(R (C::*)(A...));
    template <class R, class C> static int constant(R (C::*)(A...) const);
};

// What an iterator gives. A reference counts only if it outlives the step, as a forward iterator's does.
void is_forward(std::forward_iterator_tag);
template <class It> auto element(int) -> decltype(
    is_forward(typename std::iterator_traits<It>::iterator_category()), *value<It &>());
template <class It> auto element(long) -> __remove_cvref(decltype(*value<It &>()));
template <class C> using Element = decltype(element<decltype(value<C &>().begin())>(0));

}  // namespace pontoon_probe
