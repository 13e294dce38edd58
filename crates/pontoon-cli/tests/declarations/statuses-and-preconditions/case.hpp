#include <expected>
#include <string>
#include <vector>

namespace bank {

class Status {
public:
    enum Code { Fine, Missing, Poor };
    Status(Code code = Fine, std::string why = "") : code_(code), why_(why) {}
    static Status missing() { return {Missing, "no such account"}; }
    Code code() const { return code_; }
    std::string why() const { return why_; }

private:
    Code code_;
    std::string why_;
};
template <class T> struct Or { Status status; T value; };

struct Vault {
    std::vector<int> accounts{5, 70};
    int width = 2;
    Status balance(int account, int *sum) const noexcept {
        return account < 2 ? (*sum = accounts[account], Status()) : Status::missing();
    }
    Or<std::string> statement(const std::string &owner) const {
        return {owner.empty() ? Status(Status::Poor, "nobody") : Status(), owner + " has 75"};
    }
    int at(int account) const noexcept { return accounts[account]; }
    int share(int account, int heirs = 1) const { return at(account) / heirs; }
    void sums(int rows, const int *cells, int *totals) const {
        for (int at = 0; at < rows * width; ++at) totals[at / width] += cells[at];
    }
};

enum class Fault { Empty = 1, Long };
inline std::expected<int, Fault> digits(const std::string &pin) {
    if (pin.size() > 4) return std::unexpected(Fault::Long);
    return pin.size();
}
inline std::expected<void, std::string> open(bool has_key) {
    if (has_key) return {};
    return std::unexpected("locked");
}

enum Coin { Penny = 1, Pound = 100 };
inline int worth(int coin, int other = Penny) { return coin + other; }

}  // namespace bank
