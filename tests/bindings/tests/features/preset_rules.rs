use std::cell::Cell;
use std::rc::Rc;
use std::thread;

use pontoon::Result;
use pontoon_fixtures::preset_rules::{RULES_LIMITS, rules::*};

use crate::support::{panic_of, status, thrown};

#[test]
fn select_exclude_rename_and_extra() -> Result<()> {
    assert_eq!(status("preset-rules", "rules::hidden").unwrap(), "excluded");
    assert_ne!(status("preset-rules", "unrelated::left_out").as_deref(), Some("bound"));
    assert_eq!((successor(1)?, area(3), rectangle(2, 5), cube(2)), (2, 9, 10, 8));
    Ok(())
}

#[test]
fn a_no_fail_function_panics_if_it_throws() {
    assert_eq!(checked(1), 1);
    assert_eq!(panic_of(|| checked(-1)), "std::out_of_range: below zero");
}

#[test]
fn constants_defaults_and_messages() {
    assert_eq!((RULES_LIMITS.low, Limits::default().high), (3, 9));
    assert_eq!(thrown(fail(4)), "rules::Fault: fault 4");
}

#[test]
fn a_relocatable_class_is_held_inline() -> Result<()> {
    let mut buffers = vec![Buffer::new(1)?];
    buffers.extend(grown(&buffers)?);
    buffers.insert(0, buffers[1].clone());
    assert_eq!(grown(&buffers)?.iter().map(Buffer::size).collect::<Vec<_>>(), [3, 2, 3]);
    assert_eq!(size_of::<Buffer>(), 24);
    Ok(())
}

#[test]
fn look_alikes_convert_as_their_kin() -> Result<()> {
    assert_eq!((first(&[5, 6])?, first(&[])?), (Some(5), None));
    let node = make_node()?.unwrap();
    let others = (node.clone(), same_node(&node)?);
    assert_eq!(node.owners(), 3);
    drop(others);
    assert_eq!(node.owners(), 1);
    Ok(())
}

#[test]
fn a_shared_handle_lends_no_views() -> Result<()> {
    let grid = Grid::new()?.resize(&[2, 3])?;
    let before = grid.sizes()?;
    grid.clone().resize(&[7; 100])?;
    assert_eq!((&before[..], &grid.sizes()?[..]), (&[2, 3][..], &[7; 100][..]));
    Ok(())
}

#[test]
fn results_borrow_from_what_the_preset_names() -> Result<()> {
    let mut book = Book::new()?;
    book.write("one")?;
    // The probe is gone before the result is used.
    let found = book.same_as(&*Page::new("one")?)?;
    assert!(std::ptr::addr_eq(found, book.page(0)?.unwrap()));
    assert!(book.page(1)?.is_none());
    Ok(())
}

#[test]
fn result_parameters_and_owned_pointers() -> Result<()> {
    let mut book = Book::new()?;
    book.write("one")?;
    assert_eq!((book.read(0)?, book.read(1)?), ((true, "one".into()), (false, "".into())));
    assert!(matches!(book.copy_page(1)?, (false, None)));
    let (_, copy) = book.copy_page(0)?;
    book.paste(copy.unwrap())?;
    assert_eq!(book.measure()?, (2, vec![3, 3]));
    Ok(())
}

#[test]
fn a_borrowing_object_uses_its_lender_to_the_end() -> Result<()> {
    let mut book = Book::new()?;
    book.write("one")?;
    let mut bookmark = Bookmark::new(&book)?;
    assert_eq!((bookmark.next()?, book.bookmarks()?), ("one".into(), 1));
    drop(bookmark);
    assert_eq!(book.bookmarks()?, 0);
    Ok(())
}

#[test]
fn send_and_sync_classes_cross_threads() -> Result<()> {
    let (tally, package) = (Tally::new()?, Package::new()?);
    thread::scope(|threads| {
        threads.spawn(|| tally.bump());
        threads.spawn(|| tally.bump());
    });
    assert_eq!(tally.bump()?, 3);
    assert_eq!(thread::spawn(move || package.label().to_owned()).join().unwrap(), "fragile");
    Ok(())
}

#[test]
fn a_same_thread_interface_takes_what_is_not_send() -> Result<()> {
    struct Sum(Rc<Cell<i32>>);
    impl ListenerImpl for Sum {
        fn hear(&self, _: &mut ListenerSubclass, number: i32) {
            self.0.update(|sum| sum + number);
        }
    }
    let mut listener = Listener::implement(Sum(Rc::default()))?;
    tell(&mut listener, 2)?;
    tell(&mut listener, 5)?;
    assert_eq!(listener.implementation().0.get(), 7);
    Ok(())
}
