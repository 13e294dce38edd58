// error[E0308]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    case::Parser::new(&mut "1".as_bytes())?;
    Ok(())
}
