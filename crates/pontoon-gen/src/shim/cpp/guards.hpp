// A guard puts back the state that it found, so guards must end in the reverse order of their start. Rust drops
// them in any order: one that is dropped early waits here for the later ones.
namespace pontoon {

template <unsigned long long State> class Guards {
    struct Entry {
        Entry *earlier;
        void *guard;
        void (*destroy)(void *);
        bool is_dropped;
    };

    // A plain pointer, because Rust's own thread-locals may drop guards after those of C++ have ended.
    static inline thread_local Entry *latest = nullptr;

public:
    template <class T> static T *begin(T *made) {
        std::unique_ptr<T> guard(made);
        latest = new Entry{latest, made, [](void *ended) { delete static_cast<T *>(ended); }, false};
        return guard.release();
    }

    template <class T> static void end(T *guard) {
        Entry *entry = latest;
        while (entry && entry->guard != guard) entry = entry->earlier;
        if (!entry) return delete guard;
        entry->is_dropped = true;
        while (latest && latest->is_dropped) {
            std::unique_ptr<Entry> ended(std::exchange(latest, latest->earlier));
            ended->destroy(ended->guard);
        }
    }
};

}  // namespace pontoon
