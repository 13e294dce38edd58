// error[E0502]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let database = case::leveldb::DB::Open(&Default::default(), "rust.db")?.1.unwrap();
    let mut cursor = database.NewIterator(&Default::default())?.unwrap();
    let key = cursor.key()?;
    cursor.Next()?;
    println!("{key}");
    Ok(())
}
