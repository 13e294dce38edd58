// error[E0277]
#![forbid(unsafe_code)]

fn main() {
    // A copy of the base alone would read cells that it does not have.
    let square = case::grid::Square::new();
    let shape = *std::ops::Deref::deref(&square);
    println!("{:?}", shape.area());
}
