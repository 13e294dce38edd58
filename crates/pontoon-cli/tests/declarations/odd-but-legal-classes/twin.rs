#![forbid(unsafe_code)]

use case::pontoon::SharedPtr;
use case::{Guard, Room, Scoped};

fn main() -> case::pontoon::Result<()> {
    println!("{} {} {}", Guard::new("day")?.name(), case::guard()?.name(), Scoped::new()?.text());
    let room = Room::new()?;
    let lamp = room.share()?.unwrap();
    let other = lamp.clone();
    print!("{} ", SharedPtr::use_count(&lamp));
    drop(other);
    println!("{}", SharedPtr::use_count(&lamp));
    println!("{} {} {} {}", room.major()?, room.minor()?, Room::emit()?, room.slots());
    Ok(())
}
