// error[E0133]
fn main() {
    case::remember(&std::ffi::CString::default());
}
