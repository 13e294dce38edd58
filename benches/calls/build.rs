//! Binds the library under test, and the C++ loops beside it.

fn main() {
    pontoon_build::bind("pontoon.toml");
}
