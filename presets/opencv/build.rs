//! Generates the bindings from the installed headers.

fn main() {
    pontoon_build::bind("pontoon.toml");
}
