// error[E0499]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let mut label = case::Label::new()?;
    println!("{} {}", label.format(30)?, label.format(90)?);
    Ok(())
}
