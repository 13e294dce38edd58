// One codec for each kind of value: `read` builds it from Rust's tape, `write` puts it on a tape for Rust.
namespace pontoon {

// An element, moved from if its container was given as an rvalue.
template <class Container, class T> decltype(auto) like(T &&element) noexcept {
    if constexpr (std::is_lvalue_reference_v<Container>) return std::forward<T>(element);
    else return static_cast<std::remove_reference_t<T> &&>(element);
}

template <class T> struct Unit {
    static T read(Reader &) { return T(); }
    template <class V> static void write(Writer &, V &&) {}
};

template <> inline std::nullopt_t Unit<std::nullopt_t>::read(Reader &) { return std::nullopt; }

template <class T> struct Value {
    static T read(Reader &reader) { return reader.value<T>(); }
    template <class W> static void write(W &writer, const T &value) { writer.value(value); }
};
template <class T> constexpr std::size_t fixed_words<Value<T>> = words<T>;

template <class T> struct Ref {
    static T &read(Reader &reader) { return *reader.value<T *>(); }
    template <class W, class V> static void write(W &writer, V &&object) {
        writer.value(address(static_cast<T &>(object)));
    }
};
template <class T> constexpr std::size_t fixed_words<Ref<T>> = 1;

// C++ moves from Rust's object, which Rust then destroys. Nothing changes owner if a call throws.
template <class T> struct Inline {
    static T &&read(Reader &reader) { return std::move(*reader.value<T *>()); }
    template <class V> static void write(Writer &writer, V &&object) {
        writer.own<T>([&] { return T(std::forward<V>(object)); });
    }
};

template <class T> struct Boxed : Inline<T> {
    template <class V> static void write(Writer &writer, V &&object) {
        writer.own<std::unique_ptr<T>>([&] { return std::unique_ptr<T>(new T(std::forward<V>(object))); });
    }
};

// A span of fixed extent takes its length on trust, and would read past a shorter slice.
template <class T> auto fitted(std::size_t size, int) -> decltype(std::size_t(T::extent)) {
    if (T::extent != std::size_t(-1) && T::extent != size)
        throw std::length_error("the span needs exactly " + std::to_string(T::extent) + " elements");
    return size;
}
template <class T> std::size_t fitted(std::size_t size, long) { return size; }

template <class T> struct Viewing {
    template <class E> static T make(E *start, std::size_t size) { return T(start, size); }
};

// Only the compiler may construct an initializer_list. The ABI makes it a pointer and a length.
template <class E> struct Viewing<std::initializer_list<E>> {
    static std::initializer_list<E> make(const E *start, std::size_t size) {
        const Word parts[] = {start, reinterpret_cast<Word>(size)};
        return Reader(parts).value<std::initializer_list<E>>();
    }
};

// Strings and views, built from a pointer and a length.
template <class T, class E> struct Span {
    static T read(Reader &reader) {
        E *start = reader.value<E *>();
        return Viewing<T>::make(start, fitted<T>(reader.value<std::size_t>(), 0));
    }
    template <class W, class V> static void write(W &writer, V &&range) {
        writer.template value<const void *>(std::data(range));
        writer.template value<std::size_t>(range.size());
    }
};
template <class T, class E> constexpr std::size_t fixed_words<Span<T, E>> = 2;

// Writes a span in place of calling a sink, for elements that outlive the call.
template <class V> void place_span(void *out, V &&range) {
    static_assert(std::is_lvalue_reference_v<V> || std::is_trivially_destructible_v<V>, "the range owns its elements");
    static_cast<Word *>(out)[0] = std::data(range);
    static_cast<Word *>(out)[1] = reinterpret_cast<Word>(std::size_t(range.size()));
}

template <class T> struct Path {
    using Native = Span<std::string, const char>;
    static T read(Reader &reader) { return T(Native::read(reader)); }
    static void write(Writer &writer, const T &path) { Native::write(writer, path.native()); }
};

// Vectors of plain values, built from two pointers.
template <class T, class E> struct Buffer : Span<T, E> {
    static T read(Reader &reader) {
        E *start = reader.value<E *>();
        return T(start, start + reader.value<std::size_t>());
    }
};
template <class T, class E> constexpr std::size_t fixed_words<Buffer<T, E>> = 2;

template <class T, class V> auto append(T &to, V &&element, int) -> decltype(to.push_back(std::forward<V>(element)), void()) {
    to.push_back(std::forward<V>(element));
}
template <class T, class V> void append(T &to, V &&element, long) { to.insert(to.end(), std::forward<V>(element)); }

template <class T, class E> struct Sequence {
    static T read(Reader &reader) {
        T sequence;
        refill(sequence, reader);
        return sequence;
    }
    // Keeps the comparator and allocator that the container has.
    static void refill(T &sequence, Reader &reader) {
        sequence.clear();
        for (auto count = reader.value<std::size_t>(); count > 0; --count) append(sequence, E::read(reader), 0);
    }
    template <class V> static void write(Writer &writer, V &&sequence) {
        writer.value<std::size_t>(sequence.size());
        for (auto &&element : sequence) E::write(writer, like<V>(element));
    }
};

// A view whose elements need converting. It does not own them, so they are never moved from.
template <class T, class Element, class E> struct View {
    static T read(Reader &reader) {
        auto &elements = reader.keep(Sequence<std::vector<Element>, E>::read(reader));
        return Viewing<T>::make(elements.data(), fitted<T>(elements.size(), 0));
    }
    static void write(Writer &writer, const T &view) { Sequence<T, E>::write(writer, view); }
};

// A library's own array needs only braces and `[]`.
template <class T, std::size_t N, class E> struct Array {
    template <class V> static void write(Writer &writer, V &&array) {
        writer.value<std::size_t>(N);
        for (std::size_t at = 0; at != N; ++at) E::write(writer, like<V>(array[at]));
    }
    static T read(Reader &reader) {
        reader.value<std::size_t>();
        return read(reader, std::make_index_sequence<N>());
    }
    template <std::size_t... I> static T read(Reader &reader, std::index_sequence<I...>) {
        return T{{(void(I), E::read(reader))...}};
    }
    static void refill(T &array, Reader &reader) { array = read(reader); }
};

// A const reference to a C array of any rank, from its N elements.
template <class T, std::size_t N, class E> struct CArray {
    struct Whole { std::remove_const_t<T> elements; };
    static T &read(Reader &reader) {
        reader.value<std::size_t>();
        return read(reader, std::make_index_sequence<N>());
    }
    template <std::size_t... I> static T &read(Reader &reader, std::index_sequence<I...>) {
        return reader.keep(Whole{(void(I), E::read(reader))...}).elements;
    }
};

// Writes where a C array is, and how far apart its elements are.
template <class T> void place_array(void *out, T &array) {
    static_cast<Word *>(out)[0] = address(array);
    static_cast<Word *>(out)[1] = reinterpret_cast<Word>(sizeof(std::remove_all_extents_t<T>));
}

template <class T, class E> struct Optional {
    static T read(Reader &reader) { return reader.value<std::size_t>() ? T(E::read(reader)) : T(); }
    template <class V> static void write(Writer &writer, V &&optional) {
        writer.value<std::size_t>(optional.has_value());
        if (optional.has_value()) E::write(writer, like<V>(*optional));
    }
};

// A smart pointer or function that the preset lets be empty.
template <class T, class E> struct Nullable {
    static T read(Reader &reader) { return reader.value<std::size_t>() ? E::read(reader) : T(); }
    template <class V> static void write(Writer &writer, V &&pointer) { E::write(writer, std::forward<V>(pointer)); }
};

// A raw pointer to a string or container.
template <class E> struct Through : E {
    template <class T> static void write(Writer &writer, T *pointer) {
        writer.value<std::size_t>(pointer != nullptr);
        if (pointer) E::write(writer, *pointer);
    }
};

template <class T, class... E> struct Tuple {
    static T read([[maybe_unused]] Reader &reader) { return T{E::read(reader)...}; }
    template <class V> static void write(Writer &writer, V &&tuple) {
        write(writer, std::forward<V>(tuple), std::index_sequence_for<E...>());
    }
    template <class V, std::size_t... I> static void write(Writer &writer, V &&tuple, std::index_sequence<I...>) {
        (E::write(writer, std::get<I>(std::forward<V>(tuple))), ...);
    }
};

template <class T, class... E> struct Variant {
    template <std::size_t I> using Codec = std::tuple_element_t<I, std::tuple<E...>>;

    static T read(Reader &reader) { return read_from<0>(reader, reader.value<std::size_t>()); }
    template <std::size_t I> static T read_from(Reader &reader, std::size_t index) {
        if constexpr (I + 1 < sizeof...(E))
            if (index != I) return read_from<I + 1>(reader, index);
        return T(std::in_place_index<I>, Codec<I>::read(reader));
    }
    template <class V> static void write(Writer &writer, V &&variant) {
        if (variant.valueless_by_exception()) throw std::invalid_argument("the variant holds no value");
        writer.value<std::size_t>(variant.index());
        write(writer, std::forward<V>(variant), std::index_sequence_for<E...>());
    }
    template <class V, std::size_t... I> static void write(Writer &writer, V &&variant, std::index_sequence<I...>) {
        using std::get;
        ((variant.index() == I ? E::write(writer, get<I>(std::forward<V>(variant))) : void()), ...);
    }
};

// The result of `<=>`: its sign, or 2 if the values are not ordered.
template <class T, bool IsPartial> struct Ordering {
    static T read(Reader &reader) {
        auto sign = reader.value<signed char>();
        if constexpr (IsPartial)
            if (sign == 2) return T::unordered;
        return sign < 0 ? T::less : sign > 0 ? T::greater : T::equivalent;
    }
    static void write(Writer &writer, const T &order) {
        writer.value<signed char>(order < 0 ? -1 : order > 0 ? 1 : order == 0 ? 0 : 2);
    }
};

template <class E, class T> auto refill(T &target, Reader &reader, int) -> decltype(E::refill(target, reader)) {
    E::refill(target, reader);
}
template <class E, class T> void refill(T &target, Reader &reader, long) { target = E::read(reader); }

// A mutable reference to what is converted. Its contents go over, and come back afterwards.
template <class T, class E> struct WriteBack {
    class Lent {
    public:
        // With no sink to come back to, it is a C++ object already.
        Lent(Reader &reader) : sink_(reader.value<Sink *>()) {
            target_ = sink_ ? ::new (address(value_)) T(E::read(reader)) : reader.value<T *>();
        }
        ~Lent() noexcept(false) {
            if (!sink_) return;
            std::unique_ptr<T, void (*)(T *)> destroyed(target_, [](T *value) { value->~T(); });
            bool call_threw = std::uncaught_exceptions() != exceptions_;
            try {
                deliver<E>(sink_, std::move(value_));
            } catch (...) {
                if (!call_threw) throw;
            }
        }
        T &get() noexcept { return *target_; }

    private:
        Sink *sink_;
        T *target_;
        union { T value_; };
        int exceptions_ = std::uncaught_exceptions();
    };

    static Thrown *store(void *target, const Word *tape) noexcept {
        return guarded([&] { refill<E>(*static_cast<T *>(target), Reader(tape, Store()).self(), 0); });
    }
    static void write(Writer &writer, T &target) {
        writer.value(address(target));
        writer.value(&store);
        E::write(writer, std::move(target));
    }
};

}  // namespace pontoon
