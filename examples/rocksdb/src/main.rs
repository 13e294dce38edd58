//! RocksDB: column families, a batch, a snapshot, an iterator, a merge operator in Rust, and four threads.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod bindings {
    pontoon::include_bindings!();
}

use std::error::Error;
use std::ffi::CStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bindings::rocksdb::*;
use pontoon::{BStr, BString, Owned, WithParts};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Database = WithParts<Owned<DB>, Vec<Owned<ColumnFamilyHandle>>>;

/// Values are decimal numbers, and merging adds them.
struct Sum;

impl AssociativeMergeOperatorImpl for Sum {
    fn Merge(
        &self,
        _: &AssociativeMergeOperatorSubclass,
        _key: &BStr,
        existing: Option<&BStr>,
        value: &BStr,
        merged: &mut BString,
        _: Option<&mut Logger>,
    ) -> bool {
        let number = |text: &BStr| text.to_string().parse::<u64>().ok();
        let sum = existing.map_or(Some(0), number).zip(number(value)).map(|(a, b)| a + b);
        sum.map(|sum| *merged = sum.to_string().into()).is_some()
    }

    fn Name(&self, _: &AssociativeMergeOperatorSubclass) -> &'static CStr {
        c"example.Sum"
    }
}

/// Its parts are the families `default` and `visits`.
fn open(folder: &Path) -> Result<Database> {
    let mut options = DBOptions::new()?;
    options.set_create_if_missing(true).set_create_missing_column_families(true);
    let mut summing = ColumnFamilyOptions::new()?;
    summing
        .set_merge_operator(&MergeOperator::into_shared(AssociativeMergeOperator::implement(Sum)?.upcast()));
    let (default, visits) =
        (ColumnFamilyDescriptor::new()?, ColumnFamilyDescriptor::new_name("visits", &summing)?);
    Ok(DB::Open_db_options(&options, folder.as_os_str().as_bytes(), &[&default, &visits])?
        .ok_or("no database")?)
}

fn list(title: &str, database: &DB, options: &ReadOptions) -> Result<()> {
    print!("{title}:");
    let mut cursor = database.NewIterator(options)?.ok_or("no iterator")?;
    cursor.SeekToFirst()?;
    while cursor.Valid()? {
        print!(" {}={}", cursor.key()?, cursor.value()?);
        cursor.Next()?;
    }
    println!("\n  past the end, {}", cursor.key().unwrap_err());
    Ok(cursor.status()?)
}

fn fill(database: &Database) -> Result<()> {
    let (database, visits): (&DB, &ColumnFamilyHandle) = (database, &WithParts::parts(database)[1]);
    let mut batch = WriteBatch::new()?;
    batch.Put("owl", "11")?;
    batch.Put("fox", "12")?;
    batch.Put_column_family(visits, "front door", "0")?;
    database.Write(&WriteOptions::new()?, &mut batch)?;

    let mut snapshot = ManagedSnapshot::new(database)?;
    let mut then = ReadOptions::new()?;
    then.set_snapshot(snapshot.snapshot()?.ok_or("no snapshot")?);
    database.Delete(&WriteOptions::new()?, "fox")?;
    list("in the snapshot", database, &then)?;

    let visit = || {
        (0..250)
            .try_for_each(|_| database.Merge_column_family(&WriteOptions::new()?, visits, "front door", "1"))
    };
    std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(visit))
            .into_iter()
            .try_for_each(|it| it.join().expect("it does not panic"))
    })?;
    Ok(())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fill(&open(folder.path())?)?;

    let (database, now) = (open(folder.path())?, ReadOptions::new()?);
    list("after reopening", &database, &now)?;
    println!("{} visits", database.Get_column_family(&now, &WithParts::parts(&database)[1], "front door")?);
    match database.Get(&now, "fox") {
        Err(error) if error.status().is_some_and(|status| status.is(Status::kNotFound)) => {
            println!("fox has left")
        }
        found => println!("fox is in room {}", found?),
    }
    Ok(())
}
