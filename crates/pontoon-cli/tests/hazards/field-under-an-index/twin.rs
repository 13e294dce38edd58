#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let mut stock = case::Stock::new()?;
    stock.add(7, 4)?;
    stock.notes_mut().push(0.5);
    println!("{} {}", stock.price(7)?, stock.notes().len());
    Ok(())
}
