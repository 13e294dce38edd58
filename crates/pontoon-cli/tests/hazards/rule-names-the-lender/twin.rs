#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let pool = case::Pool::new();
    println!("{} {}", pool.slot()?.get()?, pool.ticket()?.get()?);
    Ok(())
}
