// error[E0505]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let database = case::leveldb::DB::Open(&Default::default(), "rust.db")?.1.unwrap();
    let cursor = database.NewIterator(&Default::default())?.unwrap();
    drop(database);
    drop(cursor);
    Ok(())
}
