// error[E0716]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let token = case::Lexer::new()?.first()?;
    println!("{}", token.text());
    Ok(())
}
