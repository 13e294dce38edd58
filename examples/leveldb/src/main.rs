//! A LevelDB whose keys are ordered by a `Comparator` written in Rust: shortest first.

mod bindings {
    pontoon::include_bindings!();
}

use std::error::Error;
use std::ffi::CStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bindings::leveldb::{
    self, Comparator, ComparatorImpl, ComparatorSubclass, DB, Options, ReadOptions, Status, WriteOptions,
};
use pontoon::{BStr, BString, Owned};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct ShortestFirst;

impl ComparatorImpl for ShortestFirst {
    fn Compare(&self, _: &ComparatorSubclass, a: &BStr, b: &BStr) -> i32 {
        (a.len(), a).cmp(&(b.len(), b)) as i32
    }

    fn Name(&self, _: &ComparatorSubclass) -> &'static CStr {
        c"example.ShortestFirst"
    }

    // LevelDB lets a comparator leave these keys as they are.
    fn FindShortestSeparator(&self, _: &ComparatorSubclass, _start: &mut BString, _limit: &BStr) {}

    fn FindShortSuccessor(&self, _: &ComparatorSubclass, _key: &mut BString) {}
}

fn check(status: &Status) -> Result<()> {
    if status.ok()? { Ok(()) } else { Err(status.ToString()?.to_string().into()) }
}

fn open(options: &Options, folder: &Path) -> Result<Owned<DB>> {
    let (status, database) = DB::Open(options, folder.as_os_str().as_bytes())?;
    check(&status)?;
    Ok(database.ok_or("LevelDB gave no database")?)
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut options = Options::default();
    options.set_create_if_missing(true).set_comparator(Comparator::implement(ShortestFirst)?.leak());

    let database = open(&options, folder.path())?;
    for (fruit, colour) in [("banana", "yellow"), ("fig", "purple"), ("apple", "red"), ("kiwi", "green")] {
        let status = database.Put(&WriteOptions::default(), fruit, colour)?;
        check(&status)?;
    }
    drop(database);

    let database = open(&options, folder.path())?;
    let mut cursor = database.NewIterator(&ReadOptions::default())?.ok_or("LevelDB gave no iterator")?;
    cursor.SeekToFirst()?;
    while let Some((fruit, colour)) = leveldb::entry(&cursor)? {
        println!("{fruit} is {colour}");
        leveldb::advance(&mut cursor)?;
    }
    let (status, colour) = database.Get(&ReadOptions::default(), "kiwi")?;
    check(&status)?;
    println!("looked up: {colour}");
    drop(cursor);
    drop(database);

    if let Err(error) = open(&Options::default(), folder.path()) {
        println!("{error}");
    }
    Ok(())
}
