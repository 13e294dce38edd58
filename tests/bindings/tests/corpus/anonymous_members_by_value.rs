use pontoon_fixtures::anonymous_members_by_value::*;

fn main() {
    say!("sizes {} {} {}", size_of::<waypoint>(), size_of::<tone>(), size_of::<gesture>());
    let w = waypoint_mirror(waypoint_make(1.5, -8.25, 0xABCDEF));
    say!("east {:.2} axis1 {:.2} colour {:x}", w.east(), w.axis()[1], w.colour());

    let t = tone_boost(3, *tone::default().set_volume(0.5).set_band_lo(20.0).set_band_hi(440.0), 0.25);
    say!("gain {:.2} band {:.1} {:.1}", t.gain(), t.band_lo(), t.band_hi());

    let g = *gesture::default().set_kind(4).set_dx(-3).set_dy(-2);
    say!("button {} score {}", g.button(), gesture_score(g));
}

twin!();
