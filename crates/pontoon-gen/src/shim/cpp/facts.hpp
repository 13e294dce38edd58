// For asking the compiler what the headers say.
namespace pontoon {

// Converts to a T and to nothing else, so that a call shows the type of a parameter.
template <class T> struct Exactly {
    template <class U, std::enable_if_t<std::is_same_v<Bare<U>, T>, int> = 0> operator U() const;
};

template <class A, class B> constexpr bool alike = std::is_same_v<Bare<A>, Bare<B>>;

}  // namespace pontoon
