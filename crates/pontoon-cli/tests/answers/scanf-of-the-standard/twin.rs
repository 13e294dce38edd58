fn main() {
    let mut read = [0f32; 2];
    let count = unsafe { case::sscanf(c"1.5s".as_ptr(), c"%as".as_ptr(), read.as_mut_ptr()) };
    println!("{count} {}", read[0]);
}
