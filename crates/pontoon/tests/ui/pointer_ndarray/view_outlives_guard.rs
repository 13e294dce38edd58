fn main() {
    let pointer = pontoon::Pointer::<u8>::new(4).unwrap();
    let guard = pointer.as_slice().unwrap();
    let matrix = guard.array((2, 2)).unwrap();
    drop(guard);
    let _ = matrix[[0, 0]];
}
