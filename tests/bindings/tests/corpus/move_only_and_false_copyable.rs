use pontoon_fixtures::move_only_and_false_copyable::depot::*;

use crate::transcript::bit;

fn main() -> pontoon::Result<()> {
    let mut pallet = starter_pallet()?;
    pallet.stack(Crate::new(20)?)?;
    // An rvalue reference takes its argument, whether or not C++ moves from it.
    let (took_heavy, took_light) = (pallet.offer(Crate::new(80)?)?, pallet.offer(Crate::new(7)?)?);
    say!("took {} {}", bit(took_heavy), bit(took_light));
    say!("pallet {}", pallet.kilos()?);
    let top = pallet.unstack()?;
    say!("top {} pallet {}", top.kilos()?, pallet.kilos()?);
    let mut lorry = Lorry::new()?;
    lorry.load(3, pallet)?;
    say!("bay {}", lorry.kilos(3)?);
    Ok(())
}

twin!();
