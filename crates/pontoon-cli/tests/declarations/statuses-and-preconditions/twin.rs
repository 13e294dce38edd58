#![forbid(unsafe_code)]

use case::bank::*;

fn main() -> case::pontoon::Result<()> {
    let vault = Vault::new()?;
    open(true)?;
    println!("{} {} {}", vault.balance(1)?, vault.statement("owl")?, digits("1234")?);
    let error = vault.balance(2).unwrap_err();
    let status = error.status().unwrap();
    assert!(status.is(Status::Missing) && !status.is(Status::missing()?.code()?.0 + 1));
    println!("{} {} {}", status.type_name(), status.code(), status.downcast_ref::<Status>().unwrap().why()?);
    println!("{}", vault.statement("").unwrap_err());
    println!("{}", digits("12345").unwrap_err());
    println!("{}", open(false).unwrap_err());

    assert_eq!((vault.at(0)?, vault.share(1)?, vault.share_with(1).heirs(7).call()?), (5, 70, 10));
    println!("{}", vault.at(2).unwrap_err());
    println!("{}", vault.share_with(1).heirs(0).call().unwrap_err());
    let mut totals = [0; 2];
    vault.sums(2, &[1, 2, 3, 4], &mut totals)?;
    println!("{totals:?}");
    println!("{}", vault.sums(2, &[1, 2, 3], &mut totals).unwrap_err());
    println!("{}", vault.sums(1, &[1, 2], &mut totals).unwrap_err());
    println!("{} {}", worth(Pound)?, worth_with(Pound.into()).other(Pound).call()?);
    Ok(())
}
