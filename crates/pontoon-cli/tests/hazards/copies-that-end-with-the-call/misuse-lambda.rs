// error[E0133]
#![forbid(unsafe_code)]

use case::*;

fn main() -> case::pontoon::Result<()> {
    deferred(|| 7)?.op_call()?;
    Ok(())
}
