use pontoon_fixtures::preset_rules::rules::{Book, Bookmark};

fn main() -> pontoon::Result<()> {
    let book = Book::new()?;
    // Its destructor is its only use.
    let _bookmark = Bookmark::new(&book)?;
    drop(book);
    Ok(())
}
