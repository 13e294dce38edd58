use case::*;

fn main() {
    // SAFETY: nothing writes them.
    let (overriding, overridden) = unsafe { (count, count_) };
    println!("{} {overriding} {LIMIT} {} {SCALE}", old(), RED.0);
    println!("{} {overridden} {LIMIT_} {SCALE_}", old_());
}
