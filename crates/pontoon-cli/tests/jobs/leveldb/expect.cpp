#include <iostream>
#include <leveldb/db.h>
#include <leveldb/write_batch.h>
#include <memory>

int main() {
    leveldb::Options options;
    options.create_if_missing = true;
    leveldb::DB *opened;
    std::cout << leveldb::DB::Open(options, "cxx.db", &opened).ToString() << "\n";
    std::unique_ptr<leveldb::DB> database(opened);

    leveldb::WriteBatch batch;
    batch.Put("kiwi", "green");
    batch.Put("fig", "purple");
    batch.Put("date", "brown");
    batch.Delete("date");
    database->Write({}, &batch);

    std::unique_ptr<leveldb::Iterator> cursor(database->NewIterator({}));
    for (cursor->SeekToFirst(); cursor->Valid(); cursor->Next()) {
        std::cout << cursor->key().ToString() << " is " << cursor->value().ToString() << "\n";
        database->Put({}, cursor->value(), cursor->key());
    }
    for (const char *key : {"green", "brown"}) {
        std::string value;
        std::cout << database->Get({}, key, &value).ToString() << " " << value << "\n";
    }
}
