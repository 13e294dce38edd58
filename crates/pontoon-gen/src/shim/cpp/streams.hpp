// Rust's readers and writers as streams, and the reverse. `glue/stream.rs` is the other half.
namespace pontoon {

struct Transfer {
    enum { write, flush, consume, peek, read } step;
    char *start;
    std::size_t size;
};

struct RustStream {
    // Null if the target is a C++ stream already.
    Failure *(*serve)(const RustStream *, Transfer *);
    void *target[2];
};

template <bool IsInput> class RustBuffer final : public std::streambuf {
public:
    explicit RustBuffer(RustStream rust) : rust_(rust) {
        if constexpr (!IsInput) setp(room_, room_ + sizeof room_);
    }

    // Returns the first failure, which the caller then owns.
    Failure *close() noexcept {
        catch_up();
        return failure_;
    }

private:
    bool ask(Transfer &transfer) noexcept {
        if (!failure_) failure_ = rust_.serve(&rust_, &transfer);
        return !failure_;
    }

    std::size_t pending() const noexcept { return IsInput ? gptr() - eback() : pptr() - pbase(); }

    // Tells Rust what C++ has read or written so far.
    bool catch_up() noexcept {
        Transfer transfer{IsInput ? Transfer::consume : Transfer::write, room_, pending()};
        done_ += transfer.size;
        if constexpr (IsInput) setg(nullptr, nullptr, nullptr);
        else setp(room_, room_ + sizeof room_);
        return transfer.size == 0 ? !failure_ : ask(transfer);
    }

    // C++ reads from Rust's own buffer, and never writes there.
    int_type underflow() override {
        Transfer next{Transfer::peek, nullptr, 0};
        if (!IsInput || !catch_up() || !ask(next) || next.size == 0) return traits_type::eof();
        setg(next.start, next.start, next.start + next.size);
        return traits_type::to_int_type(*next.start);
    }

    int_type overflow(int_type letter) override {
        if (IsInput || !catch_up()) return traits_type::eof();
        return letter == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(letter));
    }

    int sync() override {
        Transfer flush{Transfer::flush, nullptr, 0};
        return IsInput || (catch_up() && ask(flush)) ? 0 : -1;
    }

    // It tells where it is, and goes nowhere else.
    pos_type seekoff(off_type offset, std::ios_base::seekdir from, std::ios_base::openmode) override {
        return offset == 0 && from == std::ios_base::cur ? off_type(done_ + pending()) : off_type(-1);
    }

    RustStream rust_;
    Failure *failure_ = nullptr;
    std::size_t done_ = 0;
    char room_[IsInput ? 1 : 4096];
};

// S is std::istream or std::ostream.
template <class S> struct Stream {
    static constexpr bool is_input = std::is_same_v<S, std::istream>;

    class Lent {
    public:
        explicit Lent(RustStream rust) : buffer_(rust) {
            stream_ = rust.serve ? &own_.emplace(&buffer_) : static_cast<S *>(rust.target[0]);
        }
        ~Lent() noexcept(false) {
            Failure *failure = buffer_.close();
            if (!failure) return;
            if (std::uncaught_exceptions() == exceptions_) settle(failure, true);
            else failure->destroy(failure);
        }
        operator S &() noexcept { return *stream_; }

    private:
        RustBuffer<is_input> buffer_;
        std::optional<S> own_;
        S *stream_;
        int exceptions_ = std::uncaught_exceptions();
    };

    static Lent read(Reader &reader) { return Lent(reader.value<RustStream>()); }

    static void write(Writer &writer, S &stream) {
        writer.value(address(stream));
        writer.value(&serve);
        writer.value(char());
    }

private:
    static bool serve(S *stream, Transfer *asked) noexcept try {
        if constexpr (is_input) {
            if (!stream->rdbuf() || stream->bad()) return false;
            take(*stream->rdbuf(), *asked);
            return true;
        } else {
            return !(asked->step == Transfer::write ? stream->write(asked->start, asked->size) : stream->flush()).fail();
        }
    } catch (...) {
        return false;
    }

    static void take(std::streambuf &buffer, Transfer &asked) {
        if (asked.step == Transfer::read) {
            asked.size = buffer.sgetn(asked.start, asked.size);
        } else if (asked.step == Transfer::peek) {
            auto next = buffer.sgetc();
            asked.size = next != S::traits_type::eof();
            *asked.start = static_cast<char>(next);
        } else {
            for (std::size_t left = asked.size; left > 0; --left) buffer.sbumpc();
        }
    }
};

}  // namespace pontoon
