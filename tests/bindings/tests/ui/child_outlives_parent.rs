use pontoon_fixtures::preset_rules::rules::Book;

fn main() -> pontoon::Result<()> {
    let mut book = Book::new()?;
    let page = book.page(0)?.unwrap();
    book.write("may move the pages")?;
    drop(book);
    page.text()?;
    Ok(())
}
