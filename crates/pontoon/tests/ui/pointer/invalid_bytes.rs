use pontoon::Pointer;

fn not_plain<T: Copy>(value: T) {
    let _ = Pointer::from_value(value);
}

fn main() {
    let _ = Pointer::<u8>::null().cast::<bool>();
    let _ = Pointer::<bool>::null().as_mut_bytes();
    let _ = Pointer::<std::ffi::c_void>::null().as_slice();
}
