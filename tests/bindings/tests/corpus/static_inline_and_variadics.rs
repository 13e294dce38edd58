use pontoon_fixtures::static_inline_and_variadics::*;

fn main() {
    let mut b = board { cells: [[1, 2, 3], [40, 50, 60]] };
    let row = board_row(&mut b, 1).unwrap();
    row[2] = 7;
    let (tens, ones) = split_score(row_sum(row));
    say!("tens {tens} ones {ones}");
    // SAFETY: the rules take any number, and each letter names the type of its argument.
    unsafe {
        say!("rules {} {}", score_rule(0).unwrap()(21), score_rule(1).unwrap()(21));
        next_turn();
        say!("turn {}", next_turn());
        say!("tally {:.2}", tally(c"idls".as_ptr(), -4, 0.25, 5000000000i64, c"rook".as_ptr()));
        say!("many {:.2}", tally(c"ddddddddd".as_ptr(), 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.5));
        say!("plus {:.2}", tally_plus(100.0, c"di".as_ptr(), 1.5, 2));
    }
}

twin!();
