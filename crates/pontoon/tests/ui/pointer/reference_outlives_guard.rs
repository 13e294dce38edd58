use pontoon::Pointer;

fn main() {
    let mut pointer = Pointer::<u8>::new(1).unwrap();
    let mut guard = pointer.as_mut_slice().unwrap();
    let element = &mut guard[0];
    drop(guard);
    *element = 1;
}
