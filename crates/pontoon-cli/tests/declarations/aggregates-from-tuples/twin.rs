#![forbid(unsafe_code)]

use case::*;

fn main() -> case::pontoon::Result<()> {
    println!("{} {}", area((5, 3))?, area(&Point { x: 2, y: 2 })?);
    let owl = Guest::from(("owl", 2, &[11][..]));
    println!("{} {}", bill(("fox", 3, &[1, 2][..]))?, bill(&owl)?);
    println!("{} {} {}", tries(&Default::default())?, tries(&(false, 9).into())?, worth((20, 1))?);
    Ok(())
}
