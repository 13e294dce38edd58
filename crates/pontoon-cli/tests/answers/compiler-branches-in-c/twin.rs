#![forbid(unsafe_code)]
use case::*;

fn main() {
    let [name, label_text, title_text] = [NAME, label, title].map(|text| text.to_str().unwrap());
    println!("{name}|{label_text}|{title_text} {RATE} {STEP}");
    println!("{} {} {} {}", PAIR_INIT.first, PAIR_INIT.second, table[0], table[1]);
    println!("{} {} {} {ANONYMOUS}", SHORT.0, longest().0, i32::from(longest() == LONGER));
    println!("{} {}", run(), pick());
}
