#![forbid(unsafe_code)]
use case::*;

fn main() -> pontoon::Result<()> {
    for (plain, skipping) in [
        (inner::outer_name(), inner::outer_name_with().last(1).call()),
        (inner::both_names(), inner::both_names_with().last(1).call()),
        (early_overload(), early_overload_with().last(1).call()),
        (early_macros(), early_macros_with().last(1).call()),
        (Holder::mixed(), Holder::mixed_with().last(1).call()),
        (SmallBox::sized(), SmallBox::sized_with().last(1).call()),
        (commas(), commas_with().last(1).call()),
        (lambda(), lambda_with().last(1).call()),
        (declared_twice(), declared_twice_with().last(1).call()),
    ] {
        println!("{} {}", plain?, skipping?);
    }
    println!("{} {}", text_with().last(0).call()?, line()?);
    println!("{} {}", seventy()?, seventy_with().a0(5).g4(7).call()?);
    Ok(())
}
