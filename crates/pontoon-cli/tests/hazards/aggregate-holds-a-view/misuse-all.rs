// error[E0716]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let tokens = case::Lexer::new()?.all()?;
    println!("{}", tokens[0].text());
    Ok(())
}
