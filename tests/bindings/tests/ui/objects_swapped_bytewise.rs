use pontoon_fixtures::classes::shop::Anchor;

fn swap(a: &mut Anchor, b: &mut Anchor) {
    std::mem::swap(a, b);
}

fn main() {
    let _ = swap;
}
