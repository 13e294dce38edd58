#![forbid(unsafe_code)]
use case::lib::*;

fn main() -> case::pontoon::Result<()> {
    println!("{} {} {} {}", Width::Wide.0, IntLimits::lanes, Engine::ratio, Engine::Spare);
    let engine = Engine::default();
    println!("{} {}", engine.mix()?, engine.mix_with().last(7).call()?);
    println!("{} {}", Engine::name()?, Engine::name_with().copies(8).call()?);
    Ok(())
}
