// error[E0505]
#![forbid(unsafe_code)]
#![allow(unused)]

fn main() -> case::pontoon::Result<()> {
    let text = String::from("abc");
    let scanner = case::Scanner::new(&text)?;
    drop(text);
    println!("{}", scanner.first()?);
    Ok(())
}
