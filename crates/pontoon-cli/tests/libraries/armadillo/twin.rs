#![forbid(unsafe_code)]

use case::arma::{self, mat};

fn main() -> case::pontoon::Result<()> {
    let a = mat::from("1 2; 3 4");
    let b = mat::from("5 6; 7 8");
    let mut c = mat::from(&a * &b.t()?);
    c += &a;
    c *= 2.0;
    print!("{c}");
    println!("{} {}", c.n_rows(), arma::accu(&c)?);
    println!("{:.3}", arma::det(&a)?);
    print!("{}", mat::from(arma::inv(&a)?));
    Ok(())
}
