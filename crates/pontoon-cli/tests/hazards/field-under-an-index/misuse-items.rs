// error[E0133]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    case::Stock::new()?.items_mut().clear();
    Ok(())
}
