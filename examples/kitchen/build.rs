//! What `pontoon bind kitchen.hpp --safe '*'` does, from a build script.

fn main() {
    pontoon_build::Builder::new().header("kitchen.hpp").safe("*").bind();
}
