// A proxy, together with the temporary that it points at. Rust's `glue::Proxy` holds it for one call.
namespace pontoon {

struct LoanHead {
    const void *proxy = nullptr;
    Thrown *(*destroy)(void *);
};

template <class Proxy, class Source> struct Loan : LoanHead {
    template <class V> explicit Loan(V &&value) : source(std::forward<V>(value)) {}
    ~Loan() {
        if (proxy) made.~Proxy();
    }

    // A mutable source is moved in here, and moved back by `close`.
    static void *open(Source &given) {
        auto loan = std::make_unique<Loan>(std::move(given));
        try {
            loan->proxy = ::new (address(loan->made)) Proxy(loan->source);
        } catch (...) {
            if constexpr (!std::is_const_v<Source>) given = std::move(loan->source);
            throw;
        }
        loan->destroy = [](void *head) { return destroy_boxed<Loan>(static_cast<Loan *>(static_cast<LoanHead *>(head))); };
        return static_cast<LoanHead *>(loan.release());
    }

    static void close(void *head, Source &given) {
        auto &loan = *static_cast<Loan *>(static_cast<LoanHead *>(head));
        if (std::exchange(loan.proxy, nullptr)) loan.made.~Proxy();
        given = std::move(loan.source);
    }

    Source source;
    union { Proxy made; };
};

// What an aggregate is made from, as the source of a loan.
template <class T, class... Parts> struct Braces {
    std::tuple<Parts...> parts;
    operator T() const {
        return std::apply([](auto &...part) { return T{part...}; }, parts);
    }
};

}  // namespace pontoon
