// error[E0133]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    case::Words::new()?.set_text("other");
    Ok(())
}
