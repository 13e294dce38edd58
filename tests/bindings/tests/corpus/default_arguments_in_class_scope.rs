use pontoon_fixtures::default_arguments_in_class_scope::press::*;

fn main() {
    let mut p = Printer::new();
    say!("trays {} {}", p.trays(), Printer::new_with().trays(8).call().trays());
    let a4 = Printer_Paper::default();
    let on_a4 = || p.area_with().paper(&a4);
    let single = on_a4().margin(10).side(Printer_Side::Single).call();
    say!("area {} {} {} {single}", p.area(), on_a4().call(), on_a4().margin(10).call());
    say!("job {}", p.submit());
    say!("job {}", p.submit_with().job(50).call());
    say!("job {}", p.submit());
    say!("banner '{}' '{}'", p.banner(), p.banner_with().text("draft").call());
    let c = Copier::new();
    let base: &Printer = &c;
    say!("copies {} {}", c.copies(), base.copies());
    let letter = || postage_with().grams(10);
    say!("postage {} {} {}", postage(), letter().call(), letter().zone(3).call());
}

twin!();
