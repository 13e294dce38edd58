use pontoon_fixtures::operators_and_hidden_friends::music::*;

use crate::transcript::bit;

fn main() {
    let (mut p, mut q) = (Pitch::new(14), Pitch::from(2));
    say!("minus {} {}", semitones(&-p), p - q);
    say!("equal {} less {} {}", bit(p == q), bit(p < q), bit(q < p));
    *p.op_add_assign(1) += 2;
    let before = p.op_post_inc();
    say!("post {} {}", semitones(&before), semitones(&p));
    say!("pre {}", semitones(q.op_inc()));
    say!("index {} call {} note {}", p.op_index(2), p.op_call(3, 1), p.op_address());
    say!("bool {} {} double {:.2}", bit(p.into()), bit(Pitch::new(0).to_bool()), f64::from(p));
    say!("scaled {}", semitones(&(4 * q)));
    say!("accent {}", (Accent::Soft | Accent::Short).0);
}

twin!();
