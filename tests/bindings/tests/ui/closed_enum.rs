use pontoon_fixtures::handles::shop::Size;

fn main() {
    let _ = Size::Small.0;
    let _ = Size::Count;
}
