use pontoon_fixtures::bitfield_sign_and_packing::*;

use crate::transcript::bit;

fn main() {
    say!("sizes {} {}", size_of::<dial>(), size_of::<stamp>());
    let mut d = dial_preset();
    say!(
        "trim {} level {} armed {} back {}",
        d.trim(),
        d.level(),
        bit(d.armed()),
        bit(d.gear() == GEAR_BACK)
    );
    say!("tick {} tag {} drift {}", d.tick(), d.tag, d.drift());
    d.set_trim(-16).set_tick(0).set_gear(GEAR_LOW).set_drift(-5);
    say!("level {} tag {} total {}", d.level(), d.tag, dial_total(d));

    let mut s = stamp_preset();
    say!("lane {} nanos {:x} skew {}", s.lane(), s.nanos(), s.skew());
    s.set_nanos(0x1000000000000001);
    say!("lane {} nanos {:x} skew {}", s.lane(), stamp_nanos(&s), stamp_skew(&s));
}

twin!();
