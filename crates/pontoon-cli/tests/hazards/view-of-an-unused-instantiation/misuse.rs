// error[E0716]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let cursor = case::LongRows::new()?.first()?;
    println!("{}", cursor.get()?);
    Ok(())
}
