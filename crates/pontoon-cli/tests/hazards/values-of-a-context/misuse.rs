// error[E0505]
#![forbid(unsafe_code)]
#![allow(unused)]

fn main() -> case::pontoon::Result<()> {
    let context = case::Context::new()?;
    let term = case::Term::new(&context, 1)?;
    drop(context);
    drop(term);
    Ok(())
}
