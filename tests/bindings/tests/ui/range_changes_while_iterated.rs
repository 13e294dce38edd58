use pontoon_fixtures::classes::shop::Basket;

fn main() -> pontoon::Result<()> {
    let mut basket = Basket::new()?;
    for item in basket.iter() {
        basket.add(*item)?;
    }
    Ok(())
}
