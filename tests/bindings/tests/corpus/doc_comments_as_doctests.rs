use pontoon_fixtures::doc_comments_as_doctests::*;

fn main() {
    say!("tiles {}", tiles_needed(301, 30));
    say!("grout {} {}", grout_width(FINISH_MATT.0 as i32), grout_width(FINISH_GLOSS.0 as i32));
    say!("hours {}", drying_hours(2));
}

twin!();
