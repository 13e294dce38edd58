#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let lexer = case::Lexer::new()?;
    println!("{} {}", lexer.first()?.text().len(), lexer.all()?[0].kind);
    Ok(())
}
