// error[E0597]
#![forbid(unsafe_code)]

use case::desk;

fn main() -> case::pontoon::Result<()> {
    let pen = {
        let mut ink = desk::Ink { left: 50 };
        desk::Pen::new(&mut ink, 1)
    };
    desk::write(pen)?;
    Ok(())
}
