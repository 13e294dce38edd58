#![forbid(unsafe_code)]

use case::*;

fn main() -> case::pontoon::Result<()> {
    let thing = Thing::new()?;
    println!("{} {} {}", thing.name()?.len(), thing.calls(), List_Tree::new().count);
    Ok(())
}
