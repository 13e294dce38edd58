// Calls through a pointer: C++ calling a Rust closure, and Rust calling a function object or a range.
namespace pontoon {

struct ClosureOps {
    Failure *(*invoke)(const ClosureOps *, const Word *, void *reply);
    // Both are null for a closure that nothing has to keep alive.
    void (*retain)(const ClosureOps *);
    void (*release)(const ClosureOps *);
};

// A counted reference to a Rust closure.
class Closure {
public:
    explicit Closure(const void *closure) noexcept : ops_(static_cast<const ClosureOps *>(closure)) {
        if (ops_->retain) ops_->retain(ops_);
    }
    Closure(const Closure &other) noexcept : Closure(other.ops_) {}
    Closure &operator=(const Closure &) = delete;
    ~Closure() {
        if (ops_->release) ops_->release(ops_);
    }
    operator const ClosureOps *() const noexcept { return ops_; }

private:
    const ClosureOps *ops_;
};

// Builds a callback's result while Rust's value is alive. It may not throw into Rust, so it keeps the exception.
template <class R, class Codec> struct Reply : Sink {
    Reply() noexcept : Sink{fill} {}
    ~Reply() {
        if (filled_) slot_.~Slot();
    }
    R take() {
        if (error_) std::rethrow_exception(error_);
        return std::forward<R>(slot_.value);
    }

private:
    struct Slot { R value; };

    static void fill(Sink *sink, const Word *tape) noexcept {
        auto &self = *static_cast<Reply *>(sink);
        try {
            ::new (address(self.slot_)) Slot{Codec::read(Reader(tape, Store()).self())};
            self.filled_ = true;
        } catch (...) {
            self.error_ = std::current_exception();
        }
    }

    union { Slot slot_; };
    bool filled_ = false;
    std::exception_ptr error_;
};

// Rust writes a plain value in place, and nothing for void.
template <class R, class T> struct Reply<R, Value<T>> {
    Reply() noexcept {}
    R take() noexcept { return Reader(slot).value<T>(); }
    Word slot[words<T>];
};

template <> struct Reply<void, void> {
    void take() noexcept {}
};

// Says, while it lives, whether a noexcept function lies between this thread and its Rust caller.
class Barrier {
public:
    explicit Barrier(bool is_raised) noexcept : outer_(std::exchange(raised_, is_raised)) {}
    Barrier(Barrier &&other) noexcept : outer_(other.outer_), restores_(std::exchange(other.restores_, false)) {}
    ~Barrier() {
        if (restores_) raised_ = outer_;
    }
    static bool is_raised() noexcept { return raised_; }

private:
    static inline thread_local bool raised_ = false;
    bool outer_, restores_ = true;
};

// The closures that are passed to a noexcept function.
template <class E> struct WithoutUnwinding {
    static auto read(Reader &reader) {
        if (!Barrier::is_raised()) reader.keep(Barrier(true));
        return E::read(reader);
    }
};

// What the closure calls in turn has Rust as its nearest caller.
__attribute__((noinline)) inline Failure *invoke_behind_barrier(const ClosureOps *closure, const Word *arguments, void *reply) noexcept {
    Barrier lowered(false);
    return closure->invoke(closure, arguments, reply);
}

// Throws a failure, or else leaves it for Rust to continue when C++ returns.
__attribute__((cold, noinline)) inline void settle(Failure *failure, bool may_throw) {
    if (!may_throw || Barrier::is_raised()) return failure->defer(failure);
    RustPanic panic{std::shared_ptr<Failure>(failure, failure->destroy)};
    if (failure->thrown) std::rethrow_exception(failure->thrown->exception);
    throw panic;
}

template <bool MayThrow, class R, class Result, class... Codecs> struct Callback {
    template <class... A> static R call(const ClosureOps *closure, A &&...arguments) {
        WriterFor<Codecs...> writer;
        (Codecs::write(writer, std::forward<A>(arguments)), ...);
        Reply<R, Result> reply;
        Failure *failure = __builtin_expect(Barrier::is_raised(), false)
            ? invoke_behind_barrier(closure, writer.give(), &reply)
            : closure->invoke(closure, writer.give(), &reply);
        if (__builtin_expect(failure != nullptr, false)) {
            settle(failure, MayThrow);
            // Until the panic goes on, C++ needs some result.
            if constexpr (std::is_void_v<R> || std::is_default_constructible_v<R>) return R();
            else std::terminate();
        }
        return reply.take();
    }
};

struct Callable {
    void *state;
    Thrown *(*invoke)(void *, const Word *, Sink *);
    Thrown *(*destroy)(void *);
    ~Callable() { destroy(state); }
};

template <class F, class Signature, class Result, class... Codecs> struct Function;

template <class F, class R, class... A, class Result, class... Codecs> struct Function<F, R(A...), Result, Codecs...> {
    template <class Held> struct Adapter {
        Held closure;
        R operator()(A... arguments) const {
            return Callback<true, R, Result, Codecs...>::call(closure, std::forward<A>(arguments)...);
        }
    };

    static F read(Reader &reader) {
        auto *closure = reader.value<const ClosureOps *>();
        // A look-alike with nothing to destroy only refers to its function.
        if constexpr (std::is_trivially_destructible_v<F>) return F(reader.keep(Adapter<const ClosureOps *>{closure}));
        // std::function allocates for whatever has a destructor.
        else if (!closure->release) return F(Adapter<const ClosureOps *>{closure});
        else return F(Adapter<Closure>{Closure(closure)});
    }

    static Thrown *invoke(void *state, const Word *tape, Sink *sink) noexcept {
        return guarded([&] {
            Store store;
            Reader reader(tape, std::move(store));
            std::tuple<decltype(Codecs::read(reader))...> arguments{Codecs::read(reader)...};
            F &function = *static_cast<F *>(state);
            if constexpr (std::is_void_v<R>) {
                std::apply(function, std::move(arguments));
                sink->receive(sink, nullptr);
            } else {
                deliver<Result>(sink, std::apply(function, std::move(arguments)));
            }
        });
    }

    template <class V> static void write(Writer &writer, V &&function) {
        static_assert(!std::is_trivially_destructible_v<F>, "Rust cannot keep a reference to a function");
        writer.value<std::size_t>(bool(function));
        if (!function) return;
        writer.own<Callable>([&] { return Callable{new F(std::forward<V>(function)), invoke, destroy_boxed<F>}; });
    }
};

// begin() and end() as a function that gives the next element, or none.
template <class C, class E> struct Range {
    struct State {
        decltype(std::declval<C &>().begin()) at;
        decltype(std::declval<C &>().end()) end;
        bool started = false, finished = false;
    };
    struct Next {
        template <class V> static void write(Writer &writer, V &&element) {
            writer.value<std::size_t>(1);
            E::write(writer, std::forward<V>(element));
        }
    };

    static Thrown *next(void *state, const Word *, Sink *sink) noexcept {
        return guarded([&] {
            State &range = *static_cast<State *>(state);
            // A throwing step ends the range, so that it is never moved past its end.
            if (!std::exchange(range.finished, true)) {
                if (std::exchange(range.started, true)) ++range.at;
                range.finished = !(range.at != range.end);
            }
            if (range.finished) deliver<Value<std::size_t>>(sink, 0);
            else deliver<Next>(sink, *range.at);
        });
    }

    static void write(Writer &writer, C &range) {
        writer.own<Callable>([&] { return Callable{new State{range.begin(), range.end()}, next, destroy_boxed<State>}; });
    }
};

}  // namespace pontoon
