//! The Python that `cargo xtask setup --all` installs.

use std::path::Path;
use std::process::Command;

pub fn interpreter() -> Command {
    let program = pontoon_host::cache_dir().unwrap().join("test-python/bin/python");
    assert!(program.is_file(), "this test needs the Python of `cargo xtask setup --all`");
    let mut command = Command::new(program);
    command.current_dir(env!("CARGO_MANIFEST_DIR")).env("PYTHONDONTWRITEBYTECODE", "1");
    command
}

/// Runs a script of this crate, with `path` as its first argument. Gives what it prints.
pub fn run(script: &str, path: &Path, arguments: &[&str]) -> String {
    let output = interpreter().arg(script).arg(path).args(arguments).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}
