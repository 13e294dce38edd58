// Calls through a pointer: C++ calling a Rust closure, and Rust calling a function object or a range.
namespace pontoon {

struct ClosureOps {
    Failure *(*invoke)(const ClosureOps *, const Word *, Sink *);
    void (*retain)(const ClosureOps *);
    void (*release)(const ClosureOps *);
};

// A counted reference to a Rust closure.
class Closure {
public:
    explicit Closure(const void *closure) noexcept : ops_(static_cast<const ClosureOps *>(closure)) { ops_->retain(ops_); }
    Closure(const Closure &other) noexcept : Closure(other.ops_) {}
    Closure &operator=(const Closure &) = delete;
    ~Closure() { ops_->release(ops_); }

    Failure *invoke(const Word *arguments, Sink *reply) const noexcept { return ops_->invoke(ops_, arguments, reply); }

private:
    const ClosureOps *ops_;
};

[[noreturn]] __attribute__((cold, noinline)) inline void raise(Failure *failure) {
    RustPanic panic{std::shared_ptr<Failure>(failure, failure->destroy)};
    if (failure->thrown) std::rethrow_exception(failure->thrown->exception);
    throw panic;
}

// Builds a callback's result while Rust's value is alive. It may not throw into Rust, so it keeps the exception.
template <class R, class Codec> class Reply : public Sink {
public:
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
            ::new (address(self.slot_)) Slot{Codec::read(Reader(tape).self())};
            self.filled_ = true;
        } catch (...) {
            self.error_ = std::current_exception();
        }
    }

    union { Slot slot_; };
    bool filled_ = false;
    std::exception_ptr error_;
};

template <class Codec> class Reply<void, Codec> : public Sink {
public:
    Reply() noexcept : Sink{[](Sink *, const Word *) {}} {}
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

template <bool MayThrow, class R, class Result, class... Codecs> struct Callback {
    template <class... A> static R call(const Closure &closure, A &&...arguments) {
        Writer writer;
        (Codecs::write(writer, std::forward<A>(arguments)), ...);
        Reply<R, Result> reply;
        Failure *failure = (Barrier(false), closure.invoke(writer.give(), &reply));
        if (failure) {
            if (MayThrow && !Barrier::is_raised()) raise(failure);
            // Rust continues the panic when this returns to it. Until then C++ needs some result.
            failure->defer(failure);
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
    struct Adapter {
        Closure closure;
        R operator()(A... arguments) const {
            return Callback<true, R, Result, Codecs...>::call(closure, std::forward<A>(arguments)...);
        }
    };

    static F read(Reader &reader) {
        Adapter adapter{Closure(reader.value<const void *>())};
        // A look-alike with nothing to destroy only refers to its function.
        if constexpr (std::is_trivially_destructible_v<F>) return F(reader.keep(adapter));
        else return F(std::move(adapter));
    }

    static Thrown *invoke(void *state, const Word *tape, Sink *sink) noexcept {
        return guarded([&] {
            Reader reader(tape);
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
