//! RE2 with captures, which its templates parse into Rust's variables.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod bindings {
    pontoon::include_bindings!();
}

use bindings::re2::RE2;
use pontoon::BString;

const LOG: [&str; 3] =
    ["GET /index.html 200 0.25s", "the disk is full", "POST /users/owl@example.org 503 12.5s"];

fn main() -> pontoon::Result<()> {
    let request = RE2::from(r"(\w+) (\S+) (\d+) ([\d.]+)s");
    for line in LOG {
        let (mut method, mut path, mut status, mut seconds) =
            (BString::default(), BString::default(), 0, 0.0);
        if RE2::FullMatch(line, &request, (&mut method, &mut path, &mut status, &mut seconds))? {
            RE2::GlobalReplace(&mut path, r"\w+@([\w.]+)", r"someone@\1")?;
            println!("{method} {path}: status {status} after {} ms", seconds * 1000.0);
        } else {
            println!("not a request: {line}");
        }
    }
    Ok(())
}
