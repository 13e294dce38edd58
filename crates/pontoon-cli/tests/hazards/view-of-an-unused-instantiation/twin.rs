#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    println!("{}", case::LongRows::new()?.first()?.get()?);
    Ok(())
}
