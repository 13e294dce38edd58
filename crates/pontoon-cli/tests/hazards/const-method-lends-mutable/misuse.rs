// error[E0596]
#![forbid(unsafe_code)]
#![allow(unused)]

fn main() -> case::pontoon::Result<()> {
    let editor = case::Editor::new()?;
    let (a, b) = (editor.doc()?, editor.doc()?);
    let title = a.title()?;
    b.retitle("b".repeat(500))?;
    println!("{title}");
    Ok(())
}
