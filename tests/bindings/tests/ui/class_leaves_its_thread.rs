use pontoon::{Owned, SharedPtr};
use pontoon_fixtures::preset_rules::rules::{Book, Buffer, Package};

fn sendable<T: Send>() {}

fn main() {
    sendable::<Owned<Book>>();
    sendable::<Buffer>();
    // A package is `Send` but not `Sync`.
    sendable::<&Package>();
    sendable::<SharedPtr<Package>>();
}
