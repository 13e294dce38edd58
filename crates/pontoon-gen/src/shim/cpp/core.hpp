// What every wrapper needs: catching, and the tapes that carry values. `pontoon::glue` is the Rust twin.
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <exception>
#include <iterator>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

namespace pontoon {

template <class T> using Id = T;
template <class T> using Bare = std::remove_cv_t<std::remove_reference_t<T>>;

// Copy-initialises a T, as a default argument is.
template <class T> struct As {
    static T from(T value) { return static_cast<T &&>(value); }
};

// A Rust callback's panic, or the error that it threw.
struct Failure {
    void (*destroy)(Failure *);
    void (*defer)(Failure *);
    struct Thrown *thrown;
};

// Carries a Failure through C++ frames. It is no std::exception, so that libraries let it pass.
struct RustPanic {
    std::shared_ptr<Failure> failure;
};

struct Bytes {
    const char *start;
    std::size_t size;
};

struct Thrown {
    void (*destroy)(Thrown *);
    Bytes type_bytes, message_bytes;
    Failure *failure;
    std::exception_ptr exception;
    std::string type, message;
};

// The message of the exception being handled. A library's own rule, if any, is tried first.
inline std::string message_of_current(Failure *&failure, bool (*own_rule)(std::string &)) {
    std::string message;
    if (own_rule && own_rule(message)) return message;
    try {
        throw;
    } catch (const RustPanic &panic) {
        failure = panic.failure.get();
        return "a Rust callback panicked";
    } catch (const std::exception &error) {
        return error.what();
    } catch (const char *text) {
        return text ? text : "";
    } catch (const std::string &text) {
        return text;
    } catch (int number) {
        return std::to_string(number);
    } catch (long number) {
        return std::to_string(number);
    } catch (unsigned number) {
        return std::to_string(number);
    } catch (...) {
        return "";
    }
}

// Turns the exception being handled into what a wrapper returns.
__attribute__((cold, noinline)) inline Thrown *caught(bool (*own_rule)(std::string &) = nullptr) noexcept {
    auto *thrown = new Thrown{[](Thrown *self) { delete self; }, {}, {}, nullptr, std::current_exception(), {}, {}};
    if (const std::type_info *type = abi::__cxa_current_exception_type()) {
        char *readable = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
        thrown->type = readable ? readable : type->name();
        std::free(readable);
    }
    thrown->message = message_of_current(thrown->failure, own_rule);
    thrown->type_bytes = {thrown->type.data(), thrown->type.size()};
    thrown->message_bytes = {thrown->message.data(), thrown->message.size()};
    return thrown;
}

#ifdef __GLIBCXX__
// What `catch (T &)` would catch, asked of libstdc++ directly: a handler for every class is slow to compile.
__attribute__((noinline)) inline void *catch_as(void *thrown, const std::type_info &type) noexcept {
    const std::exception_ptr &exception = static_cast<Thrown *>(thrown)->exception;
    static_assert(sizeof(exception) == sizeof(void *), "an exception_ptr is the address of its object");
    void *object;
    std::memcpy(&object, &exception, sizeof(object));
    return object && type.__do_catch(exception.__cxa_exception_type(), &object, 1) ? object : nullptr;
}

template <class T> void *catch_as(void *thrown) noexcept { return catch_as(thrown, typeid(T)); }
#else
template <class T> void *catch_as(void *thrown) noexcept {
    try {
        if (std::exception_ptr exception = static_cast<Thrown *>(thrown)->exception) std::rethrow_exception(exception);
    } catch (T &object) {
        return std::addressof(object);
    } catch (...) {
    }
    return nullptr;
}
#endif

template <class F> Thrown *guarded(F &&action) noexcept {
    try {
        action();
        return nullptr;
    } catch (...) {
        return caught();
    }
}

template <class T> void *address(T &&object) noexcept {
    return const_cast<void *>(static_cast<const volatile void *>(std::addressof(object)));
}

using Word = const void *;

template <class T> constexpr std::size_t words = (sizeof(T) + sizeof(Word) - 1) / sizeof(Word);

// Keeps alive what an argument refers to, such as the converted elements of a view.
class Store {
public:
    Store() noexcept {}
    Store(const Store &) = delete;
    ~Store() {
        while (Kept *kept = kept_) {
            kept_ = kept->next;
            kept->destroy(kept);
        }
    }

    template <class T> T &keep(T value) {
        using H = Holding<T>;
        H *kept = !kept_ && sizeof(H) <= sizeof(room_) && alignof(H) <= alignof(Word)
            ? ::new (address(room_)) H{{kept_, [](Kept *it) { static_cast<H *>(it)->~H(); }}, std::move(value)}
            : new H{{kept_, [](Kept *it) { delete static_cast<H *>(it); }}, std::move(value)};
        kept_ = kept;
        return kept->value;
    }

private:
    struct Kept {
        Kept *next;
        void (*destroy)(Kept *);
    };
    template <class T> struct Holding : Kept { T value; };

    Kept *kept_ = nullptr;
    // The first thing kept needs no allocation.
    Word room_[5];
};

// A place in a tape that Rust wrote.
class Reader {
public:
    explicit Reader(const void *tape) noexcept : at_(static_cast<const Word *>(tape)) {}
    // A store's destructor slows compiling, so a wrapper has one only for the codecs that `keep`.
    Reader(const void *tape, Store &&store) noexcept : at_(static_cast<const Word *>(tape)), store_(&store) {}
    Reader(const Reader &) = delete;

    Reader &self() noexcept { return *this; }

    template <class T> T value() noexcept {
        alignas(T) unsigned char bytes[sizeof(T)];
        std::memcpy(bytes, at_, sizeof(T));
        at_ += words<T>;
        return *std::launder(reinterpret_cast<T *>(bytes));
    }

    template <class T> T &keep(T value) { return store_->keep(std::move(value)); }

private:
    const Word *at_;
    Store *store_ = nullptr;
};

// A growing array of trivial values that starts on the stack.
template <class T, std::size_t N> class Stack {
public:
    Stack() noexcept {}
    Stack(const Stack &) = delete;
    ~Stack() {
        if (data_ != first_) delete[] data_;
    }

    T *extend(std::size_t count) {
        if (size_ + count > capacity_) grow(2 * (size_ + count));
        return data_ + std::exchange(size_, size_ + count);
    }
    void clear() noexcept { size_ = 0; }
    T *begin() const noexcept { return data_; }
    T *end() const noexcept { return data_ + size_; }
    std::size_t size() const noexcept { return size_; }

private:
    __attribute__((noinline)) void grow(std::size_t capacity) {
        T *larger = new T[capacity];
        std::memcpy(larger, data_, size_ * sizeof(T));
        if (data_ != first_) delete[] data_;
        data_ = larger;
        capacity_ = capacity;
    }

    T first_[N];
    T *data_ = first_;
    std::size_t size_ = 0, capacity_ = N;
};

// A tape for Rust. Objects on it are destroyed here, unless Rust has been given it.
class Writer {
public:
    Writer() noexcept {}
    ~Writer() {
        for (const Owner &owner : owners_)
            if (owner.destroy) owner.destroy(words_.begin() + owner.at);
    }

    template <class T> void value(const T &value) {
        std::memcpy(words_.extend(words<T>), address(value), sizeof(T));
    }

    // Appends the relocatable object that `make` returns.
    template <class T, class Make> void own(Make &&make) {
        Owner &owner = *owners_.extend(1) = {nullptr, words_.size()};
        Word *place = words_.extend(words<T>);
        alignas(T) unsigned char bytes[sizeof(T)];
        ::new (static_cast<void *>(bytes)) T(make());
        std::memcpy(place, bytes, sizeof(T));
        owner.destroy = [](const Word *at) {
            alignas(T) unsigned char object[sizeof(T)];
            std::memcpy(object, at, sizeof(T));
            std::launder(reinterpret_cast<T *>(object))->~T();
        };
    }

    // Rust takes over the objects as it reads them.
    const Word *give() noexcept {
        owners_.clear();
        return words_.begin();
    }

private:
    struct Owner {
        void (*destroy)(const Word *);
        std::size_t at;
    };

    Stack<Word, 16> words_;
    Stack<Owner, 8> owners_;
};

// A tape of at most N words with no objects on it, which costs no more than the stores.
template <std::size_t N> class FixedWriter {
public:
    FixedWriter() noexcept {}
    template <class T> void value(const T &value) noexcept {
        std::memcpy(words_ + size_, address(value), sizeof(T));
        size_ += words<T>;
    }
    const Word *give() noexcept { return words_; }

private:
    Word words_[N ? N : 1];
    std::size_t size_ = 0;
};

// How many words a codec writes, if that is known and it writes no object.
template <class Codec> constexpr std::size_t fixed_words = 0;

template <class... Codecs>
using WriterFor = std::conditional_t<((fixed_words<Codecs> > 0) && ...), FixedWriter<(0 + ... + fixed_words<Codecs>)>, Writer>;

// Takes a tape while what it points at is alive.
struct Sink {
    void (*receive)(Sink *, const Word *);
};

template <class Codec, class T> void deliver(void *sink, T &&value) {
    WriterFor<Codec> writer;
    Codec::write(writer, std::forward<T>(value));
    static_cast<Sink *>(sink)->receive(static_cast<Sink *>(sink), writer.give());
}

template <class Print> std::string printed(Print &&print) {
    std::ostringstream stream;
    print(stream);
    return stream.str();
}

// Lets a default argument name a private member: an explicit instantiation may ignore access.
template <class Key, auto Member> struct Expose {
    friend constexpr auto exposed(Key) { return Member; }
};

// The same for a private type.
template <class T> struct Type { using type = T; };
template <class Key, class T> struct ExposeType {
    friend constexpr auto exposed(Key) { return Type<T>(); }
};

// Only for questions about a call.
template <class T> T &&value();

}  // namespace pontoon
