use pontoon::{Exception, Result};
use pontoon_fixtures::exceptions_of_any_type::{cpp_std, pump::*};

fn describe(thrown: &Exception) -> String {
    if let Some(overpressure) = thrown.downcast_ref::<Overpressure>() {
        format!("'{}' at {} bar", thrown.message(), overpressure.bar())
    } else if thrown.downcast_ref::<cpp_std::exception>().is_some() {
        format!("'{}'", thrown.message())
    } else if let Some(jam) = thrown.downcast_ref::<Jam>() {
        format!("jam {}", jam.valve)
    } else {
        "something else".into()
    }
}

fn attempt(what: &str, outcome: Result<impl ToString>) {
    let text = outcome.map_or_else(|error| describe(error.exception().unwrap()), |value| value.to_string());
    say!("{what}: {text}, live {}", Hose::live());
}

fn main() -> Result<()> {
    (0..=5).for_each(|mode| attempt("run", run(mode)));
    attempt("construct", Hose::new(0).map(|hose| hose.metres()));
    let reel = Hose::new(25)?;
    attempt("copy", reel.try_clone().map(|hose| hose.metres()));
    attempt("cut", cut(&reel, 5).map(|hose| hose.metres()));
    attempt("cut", cut(&reel, 30).map(|hose| hose.metres()));
    drop(reel);
    say!("live {}", Hose::live());
    Ok(())
}

twin!();
