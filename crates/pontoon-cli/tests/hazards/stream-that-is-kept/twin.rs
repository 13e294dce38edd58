#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    println!("{:?}", case::Row::new(&mut "1 2".as_bytes())?.cells());
    Ok(())
}
