use pontoon::Pointer;

fn two_writers(mut pointer: Pointer<u8>) {
    let _first = pointer.as_mut_slice();
    let _second = pointer.get_mut(0);
}

fn write_while_reading(mut pointer: Pointer<u8>) {
    let _reader = pointer.as_slice();
    pointer.as_mut_ptr();
}

fn write_through_a_reader(pointer: Pointer<u8>) {
    pointer.as_slice().unwrap()[0] = 1;
}

fn main() {}
