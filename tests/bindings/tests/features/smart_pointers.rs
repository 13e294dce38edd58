use pontoon::{Result, SharedPtr, WeakPtr};
use pontoon_fixtures::smart_pointers::zoo::*;

use crate::support::thrown;

#[test]
fn a_unique_pointer_changes_hands() -> Result<()> {
    assert!(adopt(false)?.is_none());
    let animal = adopt(true)?.unwrap();
    assert_eq!((alive_count(), release(animal)?, alive_count()), (1, 2, 0));
    assert_eq!((release_if_any(Some(Animal::new()?))?, release_if_any(None)?), (4, 0));
    assert_eq!(*exclaim(Box::new("hi".into()))?.unwrap(), "hi!");
    Ok(())
}

#[test]
fn a_reference_to_a_unique_pointer_leaves_rust_the_owner() -> Result<()> {
    let mut animal = Animal::new()?;
    assert_eq!((inspect(&mut animal)?, inspect_if_any(Some(&mut animal))?, inspect_if_any(None)?), (4, 4, 0));
    let mut slot = Some(animal);
    replace(&mut slot)?;
    assert_eq!((alive_count(), slot.unwrap().legs()?), (1, 2));
    Ok(())
}

#[test]
fn a_unique_pointer_field() -> Result<()> {
    let mut pen = Pen::new()?;
    assert!(pen.keeper().is_none());
    pen.set_keeper(Bird::new()?.upcast());
    assert_eq!(pen.keeper().unwrap().legs()?, 2);
    let taken = pen.keeper_mut().take();
    assert!(taken.is_some() && pen.keeper().is_none());
    Ok(())
}

#[test]
fn a_deleter_keeps_its_state_and_runs_once() -> Result<()> {
    assert_eq!(hire(10)?.unwrap().legs()?, 2);
    assert_eq!(retired_count(), 10);
    assert_eq!(dismiss(hire(5)?.unwrap())?, 5);
    assert_eq!((retired_count(), alive_count()), (15, 0));
    Ok(())
}

#[test]
fn a_pointer_with_another_deleter_is_refused() -> Result<()> {
    assert!(thrown(dismiss(borrow()?.unwrap())).contains("another C++ type"));
    assert_eq!((retired_count(), alive_count()), (1, 0));
    Ok(())
}

#[test]
fn shared_pointers_count_together_and_cast() -> Result<()> {
    let animal = share(3)?.unwrap().upcast::<Animal>();
    let alone = owners(&animal)?;
    let mut pen = Pen::new()?;
    pen.add(&animal)?;
    let bird = pen.all()?.remove(0).unwrap().downcast::<Bird>().unwrap();
    assert_eq!((owners(&animal)?, bird.tag()), (alone + 2, 11));

    let watcher = pen.watch()?;
    drop((animal, pen));
    assert!(!is_gone(&watcher)?);
    drop(bird);
    assert_eq!((is_gone(&watcher)?, retired_count(), alive_count()), (true, 3, 0));
    Ok(())
}

#[test]
fn rust_shares_its_own_object() -> Result<()> {
    let animal = Animal::into_shared(Animal::new()?);
    assert_eq!(animal.downcast::<Bird>().unwrap_err().legs()?, 4);
    assert_eq!((alive_count(), share_number(6)?.unwrap().get()), (0, 6));
    Ok(())
}

#[test]
fn a_weak_pointer_follows_a_cast_and_keeps_nothing_alive() -> Result<()> {
    let animal: SharedPtr<Animal> = share(7)?.unwrap().upcast();
    let (weak, mut pen) = (SharedPtr::downgrade(&animal), Pen::new()?);
    assert!(pen.favourite().upgrade().is_none());
    pen.set_favourite(&weak);
    assert_eq!((legs_or_none(&weak)?, pen.favourite().upgrade().unwrap().legs()?), (2, 2));
    assert_eq!(weak.upgrade().unwrap().downcast::<Bird>().unwrap().tag(), 11);

    let mut all = vec![WeakPtr::new(), weak.clone()];
    forget_the_gone(&mut all)?;
    assert_eq!(all.len(), 1);
    drop(animal);
    assert_eq!((retired_count(), alive_count(), legs_or_none(&weak)?), (7, 0, 0));
    assert!(weak.upgrade().is_none() && WeakPtr::<Animal>::new().upgrade().is_none());
    assert_eq!((same_owner(&weak, &pen.favourite())?, same_owner(&weak, &WeakPtr::new())?), (true, false));
    Ok(())
}
