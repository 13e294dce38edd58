#![forbid(unsafe_code)]
use case::*;

fn main() -> pontoon::Result<()> {
    println!("{} {} {}", steady()?, always::speed()?, tuned::lanes);
    Ok(())
}
