use pontoon_fixtures::c_roles::{bus_name, bus_new};
use pontoon_fixtures::strings_with_nul_and_views::telegram::first_word;

fn main() -> pontoon::Result<()> {
    let word = first_word(&String::from("a b"))?;
    println!("{word}");

    let name = c"kept".to_owned();
    bus_name(&mut bus_new().unwrap(), &name);
    Ok(())
}
