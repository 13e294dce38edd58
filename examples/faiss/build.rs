//! Generates the bindings that `uses.lock` records.

fn main() {
    pontoon_build::bind("pontoon.toml");
}
