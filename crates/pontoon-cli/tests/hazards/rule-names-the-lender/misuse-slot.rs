// error[E0716]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let slot = case::Pool::new().slot()?;
    println!("{}", slot.get()?);
    Ok(())
}
