#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    println!("{}", case::Tree::new()?.first()?.value()?);
    Ok(())
}
