//! Generates the bindings of `boxes.h`.

fn main() {
    pontoon_build::bind("pontoon.toml");
}
