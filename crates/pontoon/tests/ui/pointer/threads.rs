use pontoon::memory::{ReadGuard, WriteGuard};
use pontoon::{Pointer, PointerArray};

fn send<T: Send>() {}
fn share<T: Sync>() {}

fn elements_that_cannot_move<T: Sync>() {
    send::<Pointer<T>>();
    share::<Pointer<T>>();
    send::<PointerArray<T>>();
    send::<WriteGuard<[T]>>();
}

fn elements_that_cannot_be_shared<T: Send>() {
    send::<Pointer<T>>();
    share::<Pointer<T>>();
    share::<PointerArray<T>>();
    send::<ReadGuard<[T]>>();
    share::<WriteGuard<[T]>>();
}

fn main() {}
