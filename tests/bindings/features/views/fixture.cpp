#include "fixture.hpp"

namespace ruled {

Ticket::Ticket(const Desk &desk) : desk_(reinterpret_cast<uintptr_t>(&desk)) {}
std::string Ticket::desk() const { return reinterpret_cast<const Desk *>(desk_)->name; }

Symbol::Symbol(const Desk &desk) {
    static const std::string interned = desk.name;
    name_ = &interned;
}

size_t Peeker::peek(const std::string &text) { return text.size(); }
size_t Peeker::hold(const std::string &text) { return (text_ = &text)->size(); }

}  // namespace ruled
