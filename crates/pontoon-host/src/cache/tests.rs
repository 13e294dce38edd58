use super::*;
use crate::testing::Scratch;

const ENTRY: &str = "bindings/0123456789abcdef0123456789abcdef";

#[test]
fn an_entry_is_listed_by_its_seal_and_is_unfinished_without_one() {
    let cache = Scratch::new();
    cache.write(&format!("{ENTRY}/bindings.rs"), "12345");
    assert_eq!(items_in(&cache.path(""))[0].kind, ItemKind::Unfinished);

    cache.write(&format!("{ENTRY}/{SEAL}"), "toll\n7");
    let [item] = &items_in(&cache.path(""))[..] else { panic!("there is one entry") };
    assert_eq!((item.kind, &*item.name, item.bytes), (ItemKind::Bindings, "toll", 11));
}

#[test]
fn what_pontoon_did_not_write_is_not_listed() {
    let cache = Scratch::new();
    for file in ["bindings/notes/a", "site-packages/mine.py", "staging/a", "wheels/a/b.whl", "libclang/a"] {
        cache.write(file, "mine");
    }
    assert!(items_in(&cache.path("")).is_empty());
}

#[test]
fn an_entry_that_is_held_stays() {
    let cache = Scratch::new();
    let file = cache.write(&format!("{ENTRY}/{SEAL}"), "toll");
    let held = hold(&cache.path(ENTRY)).unwrap();
    let item = items_in(&cache.path("")).remove(0);
    assert!(item.is_in_use().unwrap() && !item.remove().unwrap() && file.exists());

    held.unlock().unwrap();
    assert!(item.remove().unwrap());
    assert!(entries(&cache.path(BINDINGS), "").is_empty());
}

#[test]
fn whoever_waited_for_a_removed_lock_takes_the_new_one() {
    let cache = Scratch::new();
    let (folder, lock) = (cache.path(ENTRY), cache.path(ENTRY).with_extension("lock"));
    let first = hold(&folder).unwrap();
    let waiter = std::thread::spawn(move || hold(&folder).unwrap());
    std::thread::sleep(std::time::Duration::from_millis(100));
    files::remove_file(&lock).unwrap();
    first.unlock().unwrap();

    let _second = waiter.join().unwrap();
    assert!(files::try_lock(&lock).unwrap().is_none());
}
