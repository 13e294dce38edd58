use pontoon_fixtures::lifetimes::fleeting::{share, shared_note};

fn main() -> pontoon::Result<()> {
    let pointer = share("text")?.unwrap();
    let note = shared_note(&pointer)?;
    drop(pointer);
    note.text()?;
    Ok(())
}
