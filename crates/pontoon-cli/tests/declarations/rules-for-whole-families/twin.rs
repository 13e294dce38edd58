#![forbid(unsafe_code)]
use case::lab::*;

fn main() -> case::pontoon::Result<()> {
    let sizes: [i16; 2] = [SMALL, LARGE];
    let blur = Blur::create(5)?;
    blur.widen(sizes[1].into())?;
    blur.sharpen()?;
    println!("{} {}", blur.width(), i32::from(Blur::find(0)?.is_none()));
    let ([a, b, c], spot) = (reversed(&[1, 2, 3])?, brightest()?);
    println!("{a} {b} {c} {} {}", spot.x, spot.y);
    Ok(())
}
