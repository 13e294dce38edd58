// error[E0133]
#![forbid(unsafe_code)]
#![allow(unused)]

fn main() -> case::pontoon::Result<()> {
    let window = case::Window::default();
    let (a, b): (&mut i32, &mut i32) = (&mut window.cells()[0], &mut case::everything()[0]);
    assert!(!std::ptr::eq(a, b));
    Ok(())
}
