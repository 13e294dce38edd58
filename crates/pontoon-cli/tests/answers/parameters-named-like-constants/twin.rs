use case::far;

fn main() -> case::pontoon::Result<()> {
    let sum = far::sum_with(1, 2).width(10).call()?;
    let painted = case::paint_with(5).mode(case::Mode::Plain).call()?;
    println!("{sum} {painted} {}", far::scaled_with(2).by(4).call()?);
    Ok(())
}
