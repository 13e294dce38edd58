use pontoon_fixtures::move_only_and_false_copyable::depot::*;

use crate::transcript::bit;

fn main() -> pontoon::Result<()> {
    let mut pallet = starter_pallet()?;
    pallet.stack(Crate::new(20)?)?;
    let (mut heavy, mut light) = (Crate::new(80)?, Crate::new(7)?);
    let (took_heavy, took_light) = (pallet.offer(&mut heavy)?, pallet.offer(&mut light)?);
    say!("took {} {} left {} {}", bit(took_heavy), bit(took_light), heavy.kilos()?, light.kilos()?);
    say!("pallet {}", pallet.kilos()?);
    let top = pallet.unstack()?;
    say!("top {} pallet {}", top.kilos()?, pallet.kilos()?);
    let mut lorry = Lorry::new()?;
    lorry.load(3, pallet)?;
    say!("bay {}", lorry.kilos(3)?);
    Ok(())
}

twin!();
