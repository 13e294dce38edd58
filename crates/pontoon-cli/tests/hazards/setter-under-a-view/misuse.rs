// error[E0133]
#![forbid(unsafe_code)]
#![allow(unused)]

fn main() -> case::pontoon::Result<()> {
    let mut page = case::pontoon::Owned::<case::Page>::default();
    page.set_body("b".repeat(500));
    println!("{}", page.head());
    Ok(())
}
