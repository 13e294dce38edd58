// error[E0308]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    case::log_to(&mut Vec::<u8>::new())?;
    Ok(())
}
