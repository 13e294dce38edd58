#include "fixture.hpp"

namespace quick {

int Tank::expected_by_compiler() const { return by_compiler(); }
int8_t Tank::scaled(int8_t by, double more, Unit unit) const noexcept { return level_ / by + more + int(unit); }
const Point &Tank::farther(const Point &other) const noexcept { return other.x > corner_.x ? other : corner_; }
int Tank::made() noexcept { return 1984; }
int Tower::floors() const noexcept { return 3; }
int Silo::floors() const noexcept { return 1; }

uintptr_t place_of(const std::string &text) noexcept { return uintptr_t(&text); }
uintptr_t checked_place_of(const std::string &text, int more) { return uintptr_t(&text) + more; }
std::string joined(const std::string &first, const std::string &second) { return first.c_str() + second; }

}  // namespace quick
