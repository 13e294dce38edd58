#![forbid(unsafe_code)]

use case::leveldb::{DB, Options, ReadOptions, WriteBatch, WriteOptions};

fn main() -> case::pontoon::Result<()> {
    let (status, database) = DB::Open(Options::default().set_create_if_missing(true), "rust.db")?;
    println!("{}", status.ToString()?);
    let database = database.unwrap();
    let (read, write) = (ReadOptions::default(), WriteOptions::default());

    let mut batch = WriteBatch::new()?;
    batch.Put("kiwi", "green")?;
    batch.Put("fig", "purple")?;
    batch.Put("date", "brown")?;
    batch.Delete("date")?;
    database.Write(&write, &mut batch)?;

    let mut cursor = database.NewIterator(&read)?.unwrap();
    cursor.SeekToFirst()?;
    while cursor.Valid()? {
        println!("{} is {}", cursor.key()?, cursor.value()?);
        database.Put(&write, cursor.value()?, cursor.key()?)?;
        cursor.Next()?;
    }
    for key in ["green", "brown"] {
        let (status, value) = database.Get(&read, key)?;
        println!("{} {value}", status.ToString()?);
    }
    Ok(())
}
