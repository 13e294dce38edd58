// error[E0716]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let ticket = case::Pool::new().ticket()?;
    println!("{}", ticket.get()?);
    Ok(())
}
