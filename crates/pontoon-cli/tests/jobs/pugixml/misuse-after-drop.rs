// error[E0505]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let document = case::pugi::xml_document::new()?;
    let node = document.first_child()?.next_sibling()?;
    drop(document);
    node.empty()?;
    Ok(())
}
