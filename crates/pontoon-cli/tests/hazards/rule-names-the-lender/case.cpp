#include "case.hpp"
static const double half = 0.5;
double Slot::get() const { return *at; }
double Ticket::get() const { return *reinterpret_cast<const double *>(at); }
Slot Pool::slot() const { Slot made; made.at = &half; return made; }
Ticket Pool::ticket() const { Ticket made; made.at = reinterpret_cast<uintptr_t>(&half); return made; }
