use pontoon::{Deallocator, Pointer};

fn main() {
    let address = std::ptr::dangling_mut::<u8>();
    let _ = Pointer::from_raw_parts(address, 1);
    let _ = Pointer::adopt(address, None, Deallocator::free());
    let _ = Pointer::from_raw(address).assume_capacity(1);
    let _ = Pointer::from_raw(address).cast_unchecked::<bool>();
}
