// error[E0308]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    case::Tee::new(&mut Vec::<u8>::new())?;
    Ok(())
}
