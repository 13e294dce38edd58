#![forbid(unsafe_code)]

use case::*;

fn main() -> case::pontoon::Result<()> {
    knock(2)?;
    println!("{} {} {} {}", lock(2)?, count(), total(2, 3, &[1, 2, 3, 4, 5, 6])?, letters(&[c"ls", c"-halt"])?);
    assert!(knock(1).unwrap_err().status().unwrap().is(BUSY));
    for error in [lock(3).err(), lock(9).err(), knock(0).err(), total(0, 0, &[]).err(), total(1 << 16, 1 << 16, &[]).err()] {
        println!("{}", error.unwrap());
    }
    println!("{} {}", pack(7)? + pad(1)?, pack(200).unwrap_err());
    Ok(())
}
