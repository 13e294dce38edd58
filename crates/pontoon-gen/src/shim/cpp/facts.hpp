// For asking the compiler what the headers say.
namespace pontoon {

// Converts to a T and to nothing else, so that a call shows the type of a parameter.
template <class T> struct Exactly {
    template <class U, std::enable_if_t<std::is_same_v<Bare<U>, T>, int> = 0> operator U() const;
};

template <class A, class B> constexpr bool alike = std::is_same_v<Bare<A>, Bare<B>>;

// Whether a member that is declared as a Field has the bytes of a T, and nothing else to it.
template <class Field, class T> constexpr bool is_field_of = std::is_same_v<std::remove_const_t<Field>, Bare<T>>;

// An assertion that an explicit instantiation can make.
template <class Key, bool Condition> struct Holds { static_assert(Condition, ""); };

}  // namespace pontoon
