// error[E0599]
fn main() {
    case::lab::Filter::new().unwrap().set_width(-1);
}
