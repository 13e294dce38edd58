use pontoon_fixtures::template_values_and_specialisations::shelf::*;

use crate::transcript::bit;

fn main() {
    let sizes = [
        size_of::<IntRack>(),
        size_of::<WideRack>(),
        size_of::<PairRack>(),
        size_of::<FlagRack>(),
        size_of::<NoRack>(),
    ];
    say!("sizes {}", sizes.map(|size| size.to_string()).join(" "));
    say!("capacities {} {} {}", IntRack::capacity, WideRack::capacity, PairRack::capacity);
    let (mut ints, mut wide) = (IntRack::new(), WideRack::new());
    let (mut pair, mut flags) = (PairRack::new(), FlagRack::new());
    ints.put(2, 4);
    wide.put(4, 55);
    pair.put(1, 0.25);
    flags.flip(11);
    flags.flip(0);
    say!(
        "last {} {} {:.2} {} mask {:x}",
        ints.last(),
        wide.last(),
        pair.last(),
        bit(flags.last()),
        flags.mask
    );
    say!("{}", NoRack::new().reason().unwrap().to_string_lossy());
    say!("offcut {}", offcut(&ints).millimetres());
    say!("screws {} {}", screws::<i16>(), screws::<f64>());
}

twin!();
