use pontoon_fixtures::enum_unlisted_and_duplicate_values::*;

use crate::transcript::bit;

fn main() {
    let sizes =
        [size_of::<oven_state>(), size_of::<fan_speed>(), size_of::<oven_span>(), size_of::<oven_setup>()];
    say!("sizes {}", sizes.map(|size| size.to_string()).join(" "));
    say!("poll {} {} {}", oven_poll(-5).0, oven_poll(1).0, oven_poll(12).0);
    say!("aliases {} {}", bit(oven_poll(1) == OVEN_IDLE), bit(OVEN_LAST == OVEN_HEATING));
    say!("racks {:x}", rack_toggle(RACK_TOP | RACK_MIDDLE, RACK_MIDDLE | RACK_BOTTOM | RACK_LOCKED).0);
    say!("span {:x}", span_next(SPAN_FOREVER).0);
    let s = oven_defaults();
    say!("fan {} lamp {} state {} max {OVEN_MAX_CELSIUS}", s.fan.0, s.lamp, s.state.0);
}

twin!();
