// error[E0716]
#![forbid(unsafe_code)]
#![allow(unused)]

fn main() -> case::pontoon::Result<()> {
    let next = case::Tally::new()?.counter()?.unwrap();
    println!("{}", next()?);
    Ok(())
}
