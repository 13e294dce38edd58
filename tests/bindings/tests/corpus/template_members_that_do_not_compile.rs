use pontoon_fixtures::template_members_that_do_not_compile::museum::*;

use crate::transcript::bit;

fn main() -> pontoon::Result<()> {
    let mut coins = CoinCabinet::new(14, 30)?;
    coins.rotate()?;
    let (matched, distinct) = (bit(coins.matched()?), bit(coins.distinct()?));
    say!("coins {} {matched} {distinct} {} {}", coins.left()?, coins.combined()?, coins.halved()?);
    coins.clear()?;
    say!("cleared {}", coins.left()?);

    let mut labels = LabelCabinet::new("amber", "jet")?;
    labels.rotate()?;
    let (matched, distinct) = (bit(labels.matched()?), bit(labels.distinct()?));
    say!("labels {} {matched} {distinct} {} {}", labels.left()?, labels.combined()?, labels.label_length()?);
    labels.clear()?;
    say!("cleared {}", labels.label_length()?);

    let mut fossils = FossilCabinet::new(Fossil::new(66)?, Fossil::new(250)?)?;
    fossils.rotate()?;
    say!("fossil {}", fossils.left()?.age);
    Ok(())
}

twin!();
