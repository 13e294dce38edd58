// error[E0599]
#![forbid(unsafe_code)]

use case::*;

fn main() -> case::pontoon::Result<()> {
    Named_Thing::new().name()?;
    Ok(())
}
