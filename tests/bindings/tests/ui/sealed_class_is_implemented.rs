use pontoon_fixtures::preset_rules::rules;

struct Open;

impl rules::ClosedImpl for Open {}

fn main() {}
