use std::sync::atomic::Ordering::Relaxed;

use case::*;

fn main() -> case::pontoon::Result<()> {
    let mut shelf = Shelf::new()?;
    shelf.names_mut()[1].push_str("a name that is too long to be short");
    shout(shelf.names_mut())?;
    shelf.jars_mut()[2].set_grams(7);
    shelf.tallies_mut()[1].push(4);
    shelf.spare_mut()[0] = Some(Jar::new()?);
    shelf.visits()[3].fetch_add(2, Relaxed);
    assert!(shelf.jars().get(4).is_none() && shelf.names().iter().len() == 3);
    println!("{} {} {}", &shelf.all()?[1], &seasons()[1], joined(["a", "b", "c"])?);
    let (jar, spare) = (&shelf.jars()[2], shelf.spare()[0].as_ref().unwrap());
    println!("{} {} {} {}", jar.grams(), shelf.tallies()[1][0], spare.label(), shelf.visits()[3].load(Relaxed));
    let numbers = squares(4)?.unwrap();
    // SAFETY: four were asked for.
    let last = unsafe { numbers.as_slice(4) }[3];
    println!("{} {last} {}", weight([jar, jar])?, total(numbers, 4)?);
    println!("{} {}", total(vec![20, 22].into(), 2)?, last_label(crate_of_jars()?.unwrap())?);
    Ok(())
}
