#include "case.hpp"
struct Parser::State { std::istream *in; };
Parser::Parser(std::istream &in) : state(new State{&in}) {}
Parser::~Parser() = default;
void Parser::restart(std::istream &in) { state->in = &in; }
std::unique_ptr<Sink> make_sink(std::ostream &) { return std::make_unique<Sink>(); }
Row::Row(std::istream &in) { for (int cell; in >> cell;) cells.push_back(cell); }
