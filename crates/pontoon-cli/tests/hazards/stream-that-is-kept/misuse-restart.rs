// error[E0308]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let _ = |parser: &mut case::Parser| parser.restart(&mut "1".as_bytes());
    Ok(())
}
