#![forbid(unsafe_code)]
use case::shop::*;

fn main() -> case::pontoon::Result<()> {
    let till = Till::new(10)?;
    println!("{} {} {}", Till::new(-5)?.total()?, till.share()?, till.share_with().heirs(0).call()?);
    println!("{} {}", 3 - till, case::half(-3)?);

    let (first, second, third) = (Level::new(1)?, Cellar::new()?, Level::new(3)?);
    drop(first);
    print!("{}", level()?);
    drop(third);
    print!(" {}", level()?);
    drop(second);
    println!(" {}", level()?);
    Ok(())
}
