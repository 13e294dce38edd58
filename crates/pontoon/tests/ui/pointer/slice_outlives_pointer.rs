use pontoon::Pointer;

fn release_while_lent(mut pointer: Pointer<u8>) {
    let slice = pointer.as_slice().unwrap();
    pointer.release();
    let _ = slice[0];
}

fn resize_while_lent(mut pointer: Pointer<u8>) {
    let bytes = pointer.as_bytes().unwrap();
    pointer.resize(100).unwrap();
    let _ = bytes[0];
}

fn give_away_while_lent(pointer: Pointer<std::ffi::c_char>) {
    let text = pointer.as_c_str().unwrap();
    pointer.into_raw().unwrap();
    let _ = text.count_bytes();
}

fn main() {}
