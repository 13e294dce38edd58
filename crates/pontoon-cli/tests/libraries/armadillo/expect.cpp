#include <armadillo>
#include <cstdio>
using namespace arma;

int main() {
    mat a("1 2; 3 4"), b("5 6; 7 8"), c = a * b.t();
    c += a;
    c *= 2.0;
    std::cout << c << c.n_rows << " " << accu(c) << std::endl;
    std::printf("%.3f\n", det(a));
    std::cout << mat(inv(a));
}
