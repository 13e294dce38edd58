#include <iostream>
#include <vector>
#include <z3++.h>

int main() {
    z3::context context;
    std::vector<z3::expr> terms = {context.int_const("x"), context.int_const("y")};
    const z3::expr &x = terms[0], &y = terms[1];
    z3::solver solver(context);
    solver.add(x + y == context.int_val(10));
    solver.add(x - y == context.int_val(4));
    std::cout << (solver.check() == z3::sat) << "\n";

    z3::model model = solver.get_model();
    for (const z3::expr &term : terms) std::cout << term << " = " << model.eval(term) << "\n";
    solver.add(x < y);
    std::cout << (solver.check() == z3::sat) << "\n";
}
