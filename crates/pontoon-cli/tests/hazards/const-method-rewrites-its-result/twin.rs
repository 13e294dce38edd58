#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let mut label = case::Label::new()?;
    println!("{}", label.format(3)?);
    println!("{} {}", label.title()?, label.title()?);
    Ok(())
}
