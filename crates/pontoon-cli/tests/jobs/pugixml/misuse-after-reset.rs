// error[E0502]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let mut document = case::pugi::xml_document::new()?;
    let found = document.select_nodes(c"//item")?;
    document.reset()?;
    found.first()?.node()?.empty()?;
    Ok(())
}
