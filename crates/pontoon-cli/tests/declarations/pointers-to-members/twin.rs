#![forbid(unsafe_code)]

use case::rig;

fn main() -> case::pontoon::Result<()> {
    let (lamp, rule) = (rig::Lamp { red: 9, green: 4 }, rig::rule(true, 5)?);
    println!("rule {} {} passes {}", size_of_val(&rule), rule.limit, rig::passes(&lamp, rule)? as i32);
    println!("read {} {}", rig::read(&lamp, rig::channel(true)?)?, rig::read(&lamp, rig::kGreen)?);
    println!("take {}", rig::take(&lamp, rule.measure)?);
    let is_live = |watts| rig::Socket::new(watts)?.to_bool();
    println!("live {} {}", is_live(40)? as i32, is_live(0)? as i32);
    Ok(())
}
