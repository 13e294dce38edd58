#![forbid(unsafe_code)]

use case::pugi::xml_document;

fn main() -> case::pontoon::Result<()> {
    let mut document = xml_document::new()?;
    document.load_string(c"<shop><item name='tea' price='4'/><item name='jam' price='7'/></shop>")?;
    let mut shop = document.child(c"shop")?;
    let mut added = shop.append_child_name(c"item")?;
    added.append_attribute(c"name")?.set_value(c"oil")?;
    added.append_attribute(c"price")?.set_value_int(9)?;

    let (mut item, mut items) = (shop.first_child()?, Vec::new());
    while !item.empty()? {
        items.push(item);
        item = item.next_sibling()?;
    }
    for item in items {
        let name = item.attribute(c"name")?.value()?.unwrap();
        println!("{} {}", name.to_string_lossy(), item.attribute(c"price")?.as_int()?);
    }
    for found in document.select_nodes(c"//item[@price > 5]")?.iter() {
        println!("dear: {}", found.node()?.attribute(c"name")?.value()?.unwrap().to_string_lossy());
    }
    Ok(())
}
