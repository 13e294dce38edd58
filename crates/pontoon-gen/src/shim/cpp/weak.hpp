// std::weak_ptr, held without its type as std::shared_ptr is.
namespace pontoon {

struct WeakOps {
    void (*copy)(void *, const void *);
    void (*destroy)(void *);
    bool (*lock)(void *, const void *);
};

struct WeakPtr {
    template <class Void> explicit WeakPtr(std::weak_ptr<Void> held) {
        using Held = std::weak_ptr<Void>;
        static_assert(sizeof(Held) == sizeof(watcher), "a weak pointer must be two words");
        static const WeakOps held_ops = {
            [](void *to, const void *from) { ::new (to) Held(*static_cast<const Held *>(from)); },
            [](void *at) { static_cast<Held *>(at)->~Held(); },
            [](void *to, const void *from) {
                auto owner = static_cast<const Held *>(from)->lock();
                const void *object = owner.get();
                if (object) ::new (to) SharedPtr(object, std::move(owner));
                return object != nullptr;
            },
        };
        ops = &held_ops;
        ::new (static_cast<void *>(watcher)) Held(std::move(held));
    }
    ~WeakPtr() { ops->destroy(watcher); }

    const WeakOps *ops;
    Word watcher[2];
};

template <class Owner> bool downgrade(void *to, const SharedPtr *from) {
    if constexpr (std::is_same_v<Owner, std::shared_ptr<const void>>) {
        // Rust may have cast it, so the owner's own address will not do.
        return ::new (to) WeakPtr(typename Owner::weak_type(Owner(from->held<Owner>(), from->address)));
    } else {
        return false;
    }
}

// No cast is sure to keep the owner of an expired pointer, which `owner_before` shows. But all have one layout.
template <class P> P weak_copy(const void *pointer) {
    alignas(P) unsigned char bytes[sizeof(P)];
    std::memcpy(bytes, pointer, sizeof(P));
    return *std::launder(reinterpret_cast<const P *>(bytes));
}

template <class P> struct Weak {
    static P read(Reader &reader) {
        const WeakPtr &weak = *reader.value<WeakPtr *>();
        return weak.ops ? weak_copy<P>(weak.watcher) : P();
    }
    static void write(Writer &writer, const P &pointer) {
        writer.own<WeakPtr>([&] { return WeakPtr(weak_copy<std::weak_ptr<const void>>(&pointer)); });
    }
};

}  // namespace pontoon
