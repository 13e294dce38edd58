#![deny(unused_unsafe)]

fn main() -> case::pontoon::Result<()> {
    let (mut editor, mut other) = (case::Editor::new()?, case::Doc::new()?);
    editor.doc_mut()?.set_title("notes");
    assert_eq!(editor.doc()?.title(), "notes");
    editor[0] += 2;
    // SAFETY: no other reference to either document is alive.
    unsafe { editor.last_mut()? }.set_title("last");
    unsafe { editor.shared_mut()? }.set_title("common");
    let (doc, shared): (&case::Doc, &case::Doc) = (editor.to_Doc()?, editor.shared()?);
    let stamped: &mut case::Doc = editor.stamp(&mut other)?;
    println!("{} {} {} {}", doc.title(), shared.title(), editor[0], stamped.title());
    let words: Vec<_> = case::Words::new("one two three")?.iter().collect();
    println!("{} {}", words[0], words[2]);
    Ok(())
}
