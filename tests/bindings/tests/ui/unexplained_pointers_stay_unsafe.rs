use pontoon_fixtures::{c_types, preset_rules, standard_types};

// Every one of these matches a `safe` pattern.
fn main() -> pontoon::Result<()> {
    c_types::squares_fill(std::ptr::null_mut(), 1);
    c_types::packet_new(1);
    standard_types::kin::Shelf::new()?.first_number()?;
    preset_rules::rules::trusting(0)?;
    Ok(())
}
