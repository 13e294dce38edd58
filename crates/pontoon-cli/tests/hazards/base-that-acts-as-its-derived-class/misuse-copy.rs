// error[E0277]
#![forbid(unsafe_code)]

use case::*;

fn main() -> case::pontoon::Result<()> {
    Box::new(*Thing::new()?.as_Named_Thing()).name()?;
    Ok(())
}
