// error[E0308]
#![forbid(unsafe_code)]
#![allow(unused)]

fn main() -> case::pontoon::Result<()> {
    let mut hidden = case::Hidden::new()?;
    case::consume(&mut hidden)?;
    println!("{}", hidden.get()?);
    Ok(())
}
