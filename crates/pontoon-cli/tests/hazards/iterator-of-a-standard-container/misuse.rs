// error[E0716]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let cursor = case::Tree::new()?.first()?;
    println!("{}", cursor.value()?);
    Ok(())
}
