// Codecs for smart pointers. Each is written as an optional value, and read as one that is not null.
namespace pontoon {

// std::unique_ptr with the default deleter, which is Rust's Owned.
template <class P> struct Unique {
    // Taking the object leaves Rust's Option<Owned<T>> empty.
    static P read(Reader &reader) { return P(std::exchange(*reader.value<typename P::pointer *>(), nullptr)); }
    static void write(Writer &writer, P &&pointer) {
        writer.own<P>([&] { return std::move(pointer); });
    }
};

// A const reference to a std::unique_ptr, which holds Rust's object for the call and then lets go.
template <class P, bool IsNullable> struct Unowned {
    struct Loan {
        Loan() = default;
        Loan(Loan &&) = default;
        ~Loan() { pointer.release(); }
        P pointer;
    };
    static const P &read(Reader &reader) {
        P &pointer = reader.keep(Loan()).pointer;
        if (!IsNullable || reader.value<std::size_t>()) pointer.reset(reader.value<typename P::pointer>());
        return pointer;
    }
};

// A smart pointer that stays where it is, seen as a reference to its object.
struct Pointee {
    template <class P> static void write(Writer &writer, const P &pointer) { writer.value<const void *>(pointer.get()); }
};

// std::unique_ptr to a value that Rust holds in a Box.
template <class P, class E> struct UniqueValue {
    static P read(Reader &reader) { return P(new typename P::element_type(E::read(reader))); }
    template <class V> static void write(Writer &writer, V &&pointer) {
        writer.value<std::size_t>(bool(pointer));
        if (pointer) E::write(writer, like<V>(*pointer));
    }
};

template <class P> void require_type(const char *held) {
    if (std::strcmp(held, typeid(P).name()) != 0)
        throw std::invalid_argument("the smart pointer is of another C++ type than this function takes");
}

template <class T> Thrown *destroy_boxed(void *object) noexcept {
    return guarded([&] { delete static_cast<T *>(object); });
}

struct UniquePtr {
    const void *address;
    void *owner;
    Thrown *(*destroy)(void *);
    const char *type_name;
    ~UniquePtr() { destroy(owner); }
};

// std::unique_ptr with a deleter of its own.
template <class P> struct UniqueWithDeleter {
    static P read(Reader &reader) {
        const UniquePtr &held = *reader.value<UniquePtr *>();
        require_type<P>(held.type_name);
        return std::move(*static_cast<P *>(held.owner));
    }
    static void write(Writer &writer, P &&pointer) {
        writer.value<std::size_t>(bool(pointer));
        if (!pointer) return;
        writer.own<UniquePtr>([&] {
            return UniquePtr{pointer.get(), new P(std::move(pointer)), destroy_boxed<P>, typeid(P).name()};
        });
    }
};

// std::unique_ptr<T[]>: one that C++ gave, or else a copy of Rust's elements.
template <class P> struct UniqueArray : UniqueWithDeleter<P> {
    using Element = std::remove_const_t<typename P::element_type>;
    static P read(Reader &reader) {
        if (const Word held = reader.value<Word>()) return UniqueWithDeleter<P>::read(Reader(&held).self());
        const Element *start = reader.value<const Element *>();
        const std::size_t size = reader.value<std::size_t>();
        if constexpr (std::is_same_v<P, std::unique_ptr<typename P::element_type[]>> && std::is_trivially_copyable_v<Element>
                      && std::is_default_constructible_v<Element>) {
            std::unique_ptr<Element[]> copy(new Element[size]);
            std::memcpy(static_cast<void *>(copy.get()), start, size * sizeof(Element));
            return copy;
        } else {
            throw std::invalid_argument("only the library can make this array");
        }
    }
};

struct SharedPtr;
template <class Owner> bool downgrade(void *to, const SharedPtr *from);

struct SharedOps {
    void (*copy)(void *, const void *);
    Thrown *(*destroy)(void *);
    const char *type_name;
    bool (*downgrade)(void *, const SharedPtr *);
    long (*use_count)(const void *);
};

// A look-alike need not tell.
template <class Owner> auto use_count(const Owner &owner, int) -> decltype(long(owner.use_count())) { return owner.use_count(); }
template <class Owner> long use_count(const Owner &, long) { return -1; }

struct SharedPtr {
    template <class Owner> SharedPtr(const void *object, Owner held) : address(object) {
        static_assert(sizeof(Owner) <= sizeof(owner), "a shared pointer must fit in two words");
        static const SharedOps owner_ops = {
            [](void *to, const void *from) { ::new (to) Owner(*static_cast<const Owner *>(from)); },
            [](void *at) { return guarded([&] { static_cast<Owner *>(at)->~Owner(); }); },
            typeid(Owner).name(),
            downgrade<Owner>,
            [](const void *at) { return pontoon::use_count(*static_cast<const Owner *>(at), 0); },
        };
        ops = &owner_ops;
        ::new (static_cast<void *>(owner)) Owner(std::move(held));
    }
    ~SharedPtr() { ops->destroy(owner); }

    template <class Owner> const Owner &held() const {
        require_type<Owner>(ops->type_name);
        return *std::launder(reinterpret_cast<const Owner *>(owner));
    }

    const void *address;
    const SharedOps *ops;
    Word owner[2];
};

// A library's look-alike of std::shared_ptr, held as it is.
template <class P, class Owner = P> struct Shared {
    static P read(Reader &reader) {
        const SharedPtr &shared = *reader.value<SharedPtr *>();
        const P &pointer = shared.held<P>();
        if (pointer.get() != shared.address) throw std::invalid_argument("this smart pointer cannot be cast");
        return pointer;
    }
    template <class V> static void write(Writer &writer, V &&pointer) {
        const void *object = pointer.get();
        writer.value<std::size_t>(object != nullptr);
        if (object) writer.own<SharedPtr>([&] { return SharedPtr(object, Owner(std::forward<V>(pointer))); });
    }
};

// std::shared_ptr, held without its type so that Rust can cast it.
template <class T> struct Shared<std::shared_ptr<T>> : Shared<std::shared_ptr<T>, std::shared_ptr<const void>> {
    static std::shared_ptr<T> read(Reader &reader) {
        const SharedPtr &shared = *reader.value<SharedPtr *>();
        using Element = typename std::shared_ptr<T>::element_type;
        return {shared.held<std::shared_ptr<const void>>(), static_cast<Element *>(const_cast<void *>(shared.address))};
    }
};

}  // namespace pontoon
