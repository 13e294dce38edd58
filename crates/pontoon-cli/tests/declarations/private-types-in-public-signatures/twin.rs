#![forbid(unsafe_code)]

use std::collections::BTreeMap;

use case::inn::Register;

fn main() -> case::pontoon::Result<()> {
    let mut book = Register::new()?;
    book.add(&BTreeMap::from([("owl", 11)]))?;
    println!("size {} nights {}", book.size()?, book.receipt()?.nights()?);
    println!("floors {}", book.floors()?);
    book.op_index("fox")?.op_assign(12)?;
    println!("slot {}", book.op_index("fox")?.to_int()?);
    let key = book.key("owl")?;
    let is_taken = i32::from(Register::taken(book.state()?)?);
    println!("open {} floor {} taken {is_taken}", book.open(key)?, book.note()?.floor);
    Ok(())
}
