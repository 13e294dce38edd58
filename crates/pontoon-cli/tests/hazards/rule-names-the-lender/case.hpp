// No header shows that a pool's numbers end with it.
#include <cstdint>
class Slot { const double *at; friend class Pool; public: double get() const; };
class Ticket { uintptr_t at; friend class Pool; public: double get() const; };
class Pool {
    int id = 0;
public:
    Slot slot() const;
    Ticket ticket() const;
};
