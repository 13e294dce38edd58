// error[E0133]
#![forbid(unsafe_code)]

use case::*;

fn main() -> case::pontoon::Result<()> {
    Task::new(|| 7)?.run()?;
    Ok(())
}
