// error[E0502]
#![forbid(unsafe_code)]


fn main() -> case::pontoon::Result<()> {
    let mut shelf = case::Shelf::new()?;
    let name = &shelf.names()[0];
    case::shout(shelf.names_mut())?;
    println!("{name}");
    Ok(())
}
