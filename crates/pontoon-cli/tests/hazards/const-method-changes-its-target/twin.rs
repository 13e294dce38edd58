#![forbid(unsafe_code)]

use case::*;

fn main() -> case::pontoon::Result<()> {
    let mut doc = Doc::new()?;
    let copy = doc.copy()?;
    let edit = Edit::new(&mut doc, 2);
    let before = edit.text()?;
    edit.grow()?;
    println!("{} {}", before.iter().filter(|it| **it == b'a').count(), copy.op_call()?);
    let grow = grower(&mut doc)?;
    let (first, second) = (grow.op_call()?, grow.op_call()?);
    println!("{} {}", first.iter().filter(|it| **it == b'b').count(), second.len());
    Ok(())
}
