// error[E0716]
#![forbid(unsafe_code)]


fn main() -> case::pontoon::Result<()> {
    let measure = case::mill::Sack::new()?.measure()?;
    println!("{}", measure.op_call()?);
    Ok(())
}
