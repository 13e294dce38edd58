#![forbid(unsafe_code)]

use case::*;

fn main() -> case::pontoon::Result<()> {
    let (word, row) = (second(["", "a word that is too long to be short"])?, last([&[1][..], &[2, 3]])?);
    println!("{word} {row:?} {}", copied(|| 7)?.op_call()?);
    Ok(())
}
