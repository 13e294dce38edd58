extern "C" fn triple(x: i32) -> i32 {
    3 * x
}

unsafe extern "C" fn head(numbers: *const i32) -> i32 {
    // SAFETY: `first` gives two numbers.
    unsafe { *numbers }
}

fn main() -> case::pontoon::Result<()> {
    print!("{} {} ", case::twice(triple, 2)?, case::stage(triple)?.run(5)?);
    let opposite = case::opposite()?;
    // SAFETY: `negate` takes any number, and `head` reads one.
    println!("{} {}", unsafe { opposite(4) }, unsafe { case::first(head) }?);
    Ok(())
}
