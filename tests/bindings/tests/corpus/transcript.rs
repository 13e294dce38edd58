//! What a twin prints, kept for each thread so that twins can run side by side.

use std::cell::RefCell;
use std::path::Path;

thread_local!(pub static PRINTED: RefCell<String> = const { RefCell::new(String::new()) });

/// `println!` to the transcript.
macro_rules! say {
    ($($format:tt)*) => {{
        let line = format!($($format)*);
        crate::transcript::PRINTED.with_borrow_mut(|printed| printed.extend([&line, "\n"]))
    }};
}

/// Declares the test that `main` prints the case's `expected.txt`. The module is named after the case.
macro_rules! twin {
    () => {
        #[test]
        fn prints_what_the_native_program_prints() {
            crate::transcript::check(module_path!(), main);
        }
    };
}

pub fn check<T: std::process::Termination + std::fmt::Debug>(module: &str, main: fn() -> T) {
    let case = module.rsplit("::").next().unwrap().replace('_', "-");
    let expected = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(case).join("expected.txt");
    PRINTED.take();
    let outcome = main();
    assert_eq!(PRINTED.take(), std::fs::read_to_string(expected).unwrap(), "it ended with {outcome:?}");
    assert_eq!(outcome.report(), std::process::ExitCode::SUCCESS);
}

/// A `bool` as `printf("%d")` shows it.
pub fn bit(value: bool) -> u8 {
    value.into()
}
