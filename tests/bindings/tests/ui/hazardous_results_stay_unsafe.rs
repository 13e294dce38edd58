use pontoon_fixtures::lifetimes::fleeting::*;

fn main() -> pontoon::Result<()> {
    // It would point into a temporary copy of the text.
    locate("text")?;
    // Assigning to any of these would overwrite `lodger`.
    Tenant::new()?.as_Padded_mut();
    padded_of(&mut *Tenant::new()?)?;
    Packer::new()?.padded_mut();
    Ok(())
}
