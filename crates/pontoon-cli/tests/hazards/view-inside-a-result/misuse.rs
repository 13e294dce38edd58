// error[E0133]
#![forbid(unsafe_code)]
#![allow(unused)]

fn main() -> case::pontoon::Result<()> {
    let token = case::first_of("a line that lives for ever")?;
    println!("{}", token.text());
    Ok(())
}
