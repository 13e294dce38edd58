// error[E0716]
#![forbid(unsafe_code)]


fn main() -> case::pontoon::Result<()> {
    let slot = case::inn::Register::new()?.op_index("fox")?;
    println!("{}", slot.to_int()?);
    Ok(())
}
