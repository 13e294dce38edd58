#![forbid(unsafe_code)]

use case::yard::*;

fn main() -> case::pontoon::Result<()> {
    let mut one = Single_unsigned_long::new()?;
    println!("{} {} {}", one.push(7)?, one.push(8)?, one.top()?);
    let mut words = Stack_string::new()?;
    words.push("tea")?;
    println!("{}", words.top()?);
    let mut crates = Stack_Crate_3::new()?;
    crates.push(&Crate { weight: 30 })?;
    println!("{}", crates.top()?.weight);
    Ok(())
}
