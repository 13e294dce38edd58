#include "case.hpp"
Words::Words() : text(40, 'a'), words{text} {}
