// Strings and containers where they lie. Each type has one wrapper, and Rust's `glue::Op` says what it is to do.
namespace pontoon {

enum class Op : int {
    Create, Destroy, Duplicate, Copy, Assign, Replace,
    Size, Data, Clear, Reserve, Splice,
    At, Insert, Remove, Set, Truncate, Retain, Permute,
    Find, Emplace, Erase, Exchange,
    Open, Next, Previous,
};

struct Request {
    Op op;
    void *object;
    std::size_t number;
    const void *tape;
    // A sink for a value, and otherwise room for two words.
    void *out;

    template <class Codec> auto read() const { return Codec::read(Reader(tape, Store()).self()); }
    void answer(Word first, Word second = nullptr) const {
        static_cast<Word *>(out)[0] = first;
        static_cast<Word *>(out)[1] = second;
    }
    void answer_size(std::size_t size) const { answer(reinterpret_cast<Word>(size)); }
};

[[noreturn]] inline void cannot(const char *what) { throw std::logic_error(std::string("this C++ type cannot ") + what); }

// What every type can do. `Whole` is the codec of its value.
template <class T, class Whole, bool IsCopyable> struct Place {
    static void serve(const Request &request) {
        T *self = static_cast<T *>(request.object);
        switch (request.op) {
        case Op::Create: return request.answer(new T(request.read<Whole>()));
        case Op::Destroy: return delete self;
        case Op::Assign: return refill<Whole>(*self, Reader(request.tape, Store()).self(), 0);
        case Op::Duplicate:
            if constexpr (IsCopyable) request.answer(new T(*self));
            return;
        case Op::Copy:
            if constexpr (IsCopyable) deliver<Whole>(request.out, std::as_const(*self));
            return;
        default: return exchange<Whole>(*self, request);
        }
    }

    // The new value is built first, so that nothing is lost if that throws.
    template <class Codec, class V> static void exchange(V &value, const Request &request) {
        if constexpr (std::is_move_assignable_v<V>) {
            V fresh = request.read<Codec>();
            deliver<Codec>(request.out, std::move(value));
            value = std::move(fresh);
        } else {
            cannot("be assigned");
        }
    }
};

template <class T, class Whole> struct Text {
    static void serve(const Request &request) {
        T *self = static_cast<T *>(request.object);
        switch (request.op) {
        case Op::Data: return request.answer(self->data(), reinterpret_cast<Word>(self->size()));
        case Op::Reserve: return self->reserve(request.number);
        case Op::Splice: {
            Reader reader(request.tape);
            auto removed = reader.value<std::size_t>();
            auto *start = reader.value<const typename T::value_type *>();
            self->replace(request.number, removed, start, reader.value<std::size_t>());
            return;
        }
        default: return Place<T, Whole, true>::serve(request);
        }
    }
};

// A position in a container of nodes is its iterator, which Rust holds as a word.
template <class Iterator> struct Position {
    static_assert(sizeof(Iterator) == sizeof(Word) && std::is_trivially_copyable_v<Iterator>, "the iterator is no pointer");
    static Word word(Iterator at) { return Reader(&at).value<Word>(); }
    static Iterator from(const void *word) { return Reader(word).value<Iterator>(); }
};

template <class T, class Tag>
constexpr bool is_at_least = std::is_base_of_v<Tag, typename std::iterator_traits<typename T::iterator>::iterator_category>;

// Steps the position that `request.tape` points at, and gives the element that it passes.
template <class T> typename T::iterator step(const Request &request) {
    using At = Position<typename T::iterator>;
    auto at = At::from(request.tape), passed = at;
    if (request.op == Op::Next) ++at;
    else if constexpr (is_at_least<T, std::bidirectional_iterator_tag>) passed = --at;
    else cannot("be walked backwards");
    *static_cast<Word *>(const_cast<void *>(request.tape)) = At::word(at);
    return passed;
}

template <class T> void open(T &self, const Request &request) {
    using At = Position<typename T::iterator>;
    request.answer(At::word(self.begin()), At::word(self.end()));
}

// `request.tape` has a flag for each element.
template <class T> void retain_nodes(T &self, const Request &request) {
    auto *is_kept = static_cast<const bool *>(request.tape);
    for (auto at = self.begin(); at != self.end();) at = *is_kept++ ? std::next(at) : self.erase(at);
}

template <class T> auto reserve(T &self, std::size_t size, int) -> decltype(self.reserve(size)) { self.reserve(size); }
template <class T> void reserve(T &, std::size_t, long) {}

// A vector, a deque or a list.
template <class T, class Whole, class Item, bool IsCopyable> struct Items {
    using E = typename T::value_type;
    static constexpr bool is_indexed = is_at_least<T, std::random_access_iterator_tag>;
    static constexpr bool is_packed = !std::is_reference_v<typename T::reference>;
    static constexpr bool can_shift = !is_indexed || std::is_move_assignable_v<E>;

    static void serve(const Request &request) {
        T *self = static_cast<T *>(request.object);
        std::size_t number = request.number;
        switch (request.op) {
        case Op::Size: return request.answer_size(self->size());
        case Op::Data:
            // Rust asks only where the elements lie side by side.
            return request.answer(self->empty() ? nullptr : place(self->begin()), reinterpret_cast<Word>(self->size()));
        case Op::Reserve: return reserve(*self, number, 0);
        case Op::At: return request.answer(place(at(*self, number)));
        case Op::Truncate:
            while (self->size() > number) self->pop_back();
            return;
        case Op::Insert:
            if (number == self->size()) self->push_back(request.read<Item>());
            else if constexpr (can_shift) self->insert(at(*self, number), request.read<Item>());
            else cannot("move its elements");
            return;
        case Op::Remove: return remove(*self, request);
        case Op::Set:
            if constexpr (std::is_move_assignable_v<E>) *at(*self, number) = request.read<Item>();
            else cannot("assign its elements");
            return;
        case Op::Permute: return rearrange(*self, request);
        case Op::Open:
            if constexpr (is_indexed) return request.answer(nullptr, reinterpret_cast<Word>(self->size()));
            else return open(*self, request);
        case Op::Next:
        case Op::Previous:
            if constexpr (is_indexed) {
                auto &index = *static_cast<std::size_t *>(const_cast<void *>(request.tape));
                return request.answer(place(at(*self, request.op == Op::Next ? index++ : --index)));
            } else {
                return request.answer(place(step<T>(request)));
            }
        default: return Place<T, Whole, IsCopyable>::serve(request);
        }
    }

private:
    static typename T::iterator at(T &self, std::size_t index) {
        return index <= self.size() / 2 ? std::next(self.begin(), index) : std::prev(self.end(), self.size() - index);
    }

    // A bit has no address, so Rust gets that of a constant with its value.
    static Word place(typename T::iterator element) {
        static constexpr bool values[] = {false, true};
        if constexpr (is_packed) return &values[bool(*element)];
        else return address(*element);
    }

    static void remove(T &self, const Request &request) {
        bool is_last = request.number + 1 == self.size();
        if (!is_last && !can_shift) cannot("move its elements");
        auto element = at(self, request.number);
        deliver<Item>(request.out, std::move(*element));
        if (is_last) self.pop_back();
        else if constexpr (can_shift) self.erase(element);
    }

    // `request.tape` has the old index of each element that stays, in the new order.
    static void rearrange(T &self, const Request &request) {
        std::vector<typename T::iterator> old;
        for (auto element = self.begin(); element != self.end(); ++element) old.push_back(element);
        auto *order = static_cast<const std::size_t *>(request.tape);
        T kept(self.get_allocator());
        for (std::size_t index = 0; index < request.number; ++index) {
            if constexpr (is_indexed) kept.push_back(std::move(*old[order[index]]));
            else kept.splice(kept.end(), self, old[order[index]]);
        }
        self.swap(kept);
    }
};

// A set, for which `Item` is void, or a map.
template <class T, class Whole, class Key, class Item, bool IsCopyable> struct Keys {
    static constexpr bool is_set = std::is_void_v<Item>;

    static void serve(const Request &request) {
        T *self = static_cast<T *>(request.object);
        switch (request.op) {
        case Op::Size: return request.answer_size(self->size());
        case Op::Clear: return self->clear();
        case Op::Find: {
            auto found = find(*self, request);
            return found == self->end() ? request.answer(nullptr) : answer(found, request);
        }
        case Op::Emplace: {
            Store store;
            Reader reader(request.tape, std::move(store));
            auto &&key = Key::read(reader);
            if constexpr (is_set) return answer(self->emplace_hint(self->end(), std::move(key)), request);
            else return answer(self->emplace_hint(self->end(), std::move(key), Item::read(reader)), request);
        }
        case Op::Erase: {
            auto found = find(*self, request);
            if constexpr (!is_set) deliver<Item>(request.out, std::move(found->second));
            self->erase(found);
            return;
        }
        case Op::Exchange:
            // Here the object is one of the map's values.
            if constexpr (!is_set)
                Place<T, Whole, false>::template exchange<Item>(*static_cast<typename T::mapped_type *>(request.object), request);
            return;
        case Op::Retain: return retain_nodes(*self, request);
        case Op::Open: return open(*self, request);
        case Op::Next:
        case Op::Previous: return answer(step<T>(request), request);
        default: return Place<T, Whole, IsCopyable>::serve(request);
        }
    }

private:
    // The key is only looked at, even where its codec would let it be moved from.
    static typename T::iterator find(T &self, const Request &request) {
        return self.find(static_cast<const typename T::key_type &>(Key::read(Reader(request.tape, Store()).self())));
    }

    static void answer(typename T::iterator entry, const Request &request) {
        if constexpr (is_set) request.answer(address(*entry));
        else request.answer(address(entry->first), address(entry->second));
    }
};

// A parameter that is Rust's collection, converted by `E`, or else the address of a C++ one.
template <class T, class E> struct Either {
    static const T &read(Reader &reader) {
        auto *held = reader.value<const T *>();
        return held ? *held : reader.keep(E::read(reader));
    }
};

// The same by value.
template <class T, class E> struct EitherValue {
    static T read(Reader &reader) {
        auto *held = reader.value<const T *>();
        return held ? T(*held) : E::read(reader);
    }
};

// A const string: a copy of Rust's text, or for the largest length the string at that address.
template <class T> class Borrowed {
public:
    static Borrowed read(Reader &reader) {
        Word start = reader.value<Word>();
        return Borrowed(start, reader.value<std::size_t>());
    }
    operator const T &() const { return held_ ? *held_ : copy_; }

private:
    Borrowed(Word start, std::size_t size)
        : held_(size == std::size_t(-1) ? static_cast<const T *>(start) : nullptr),
          copy_(held_ ? T() : T(static_cast<const typename T::value_type *>(start), size)) {}

    const T *held_;
    T copy_;
};

// A const vector that shows Rust's slice. The ABI makes it three pointers, and it is never destroyed.
template <class T, class E> class Facade {
public:
    // A debugging mode has another layout.
    static auto read(Reader &reader) {
        if constexpr (sizeof(T) == 3 * sizeof(Word)) return Facade(reader);
        else return Buffer<T, E>::read(reader);
    }
    operator const T &() const { return *std::launder(reinterpret_cast<const T *>(bytes_)); }

private:
    explicit Facade(Reader &reader) {
        E *start = reader.value<E *>(), *end = start + reader.value<std::size_t>();
        const Word parts[] = {start, end, end};
        std::memcpy(bytes_, parts, sizeof parts);
    }
    alignas(T) unsigned char bytes_[sizeof(T)];
};

}  // namespace pontoon
