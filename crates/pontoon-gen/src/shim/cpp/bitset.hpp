// std::bitset, which is an array of bool in Rust.
namespace pontoon {

template <class T> struct Bitset {
    static T read(Reader &reader) {
        const bool *flags = reader.value<const bool *>();
        T bits;
        for (std::size_t at = 0; at < bits.size(); ++at) bits[at] = flags[at];
        return bits;
    }
    // In whole words, the first bit lowest.
    static void write(Writer &writer, const T &bits) {
        for (std::size_t start = 0; start < bits.size(); start += 64) {
            unsigned long long word = 0;
            for (std::size_t at = start; at < bits.size() && at < start + 64; ++at)
                if (bits[at]) word |= 1ULL << (at - start);
            writer.value(word);
        }
    }
};

}  // namespace pontoon
