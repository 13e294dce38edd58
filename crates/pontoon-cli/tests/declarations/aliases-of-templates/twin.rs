#![forbid(unsafe_code)]

use case::grid::*;

fn main() -> case::pontoon::Result<()> {
    let name = |path: &'static str| path.rsplit("::").next().unwrap();
    println!("{} {}", name(std::any::type_name::<Square>()), name(std::any::type_name::<Grid_int_4>()));
    let (whole, mut cleared) = (Square::new(), Grid_int_4::new());
    cleared.clear()?;
    println!("{whole} {cleared} {}", Square::new_long(2, 7)?);
    let (floats, shorts): (Row_float, _) = (row()?, Row_short::new());
    println!("{} {} {}", floats.cells[0], shorts.cells[0], Counter::new().next()?);
    println!("{} {}", Label::new_double(0.5)?.text(), Label::new_int(7)?.text());
    Ok(())
}
