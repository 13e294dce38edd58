use pontoon_fixtures::declared_but_never_defined::radio::*;

fn main() -> pontoon::Result<()> {
    let mut tuner = Tuner::new(lowest_khz)?;
    tuner.seek(4)?;
    // SAFETY: nothing writes the variable.
    let step = unsafe { Tuner::step_khz() };
    say!("khz {} step {step} bands {}", tuner.khz()?, band_count()?);
    Ok(())
}

twin!();
