#![forbid(unsafe_code)]
use case::*;

fn main() -> pontoon::Result<()> {
    let made = pixel()?;
    println!("{} {} {} {} {}", size_of::<Pixel>(), made.colour.0, made.shade, made.tag[0], made.low());
    println!("{high} {:?} {SHOWN}", GREETING.to_bytes());
    println!("{:?} {:?}", echo("a")?.to_vec(), bytes()?);
    Ok(())
}
