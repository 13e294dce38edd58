// error[E0505]
#![forbid(unsafe_code)]
#![allow(unused)]

fn main() -> case::pontoon::Result<()> {
    let document = case::Document::new()?;
    let node = document.first()?.next()?;
    drop(document);
    println!("{}", node.value()?);
    Ok(())
}
