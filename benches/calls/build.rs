//! Binds the library under test, and the C++ loops beside it.

use std::process::Command;

/// A loop that straddles a cache line can be a third slower. `cargo xtask bench` aligns Rust's too.
const ALIGNED: [&str; 2] = ["-falign-functions=64", "-falign-loops=64"];

fn main() {
    let headers = pontoon_build::Builder::new().header("cpp/subject.hpp").header("cpp/baseline.hpp");
    let builder =
        ALIGNED.into_iter().fold(headers.source("cpp/baseline.cpp").safe("*"), |it, flag| it.flag(flag));
    if cfg!(feature = "static") {
        builder.source("cpp/subject.cpp").bind();
        return;
    }
    let [out, level] = ["OUT_DIR", "OPT_LEVEL"].map(|name| std::env::var(name).expect("cargo sets it"));
    let mut compiler = Command::new(std::env::var_os("CXX").unwrap_or("c++".into()));
    compiler.args(["-shared", "-fPIC", &format!("-O{level}"), "cpp/subject.cpp"]).args(ALIGNED);
    let library = format!("{out}/libsubject.so");
    // Writing it again would look like a change to cargo, which watches it.
    if !is_newer(&library, "cpp/subject.cpp") || !is_newer(&library, "cpp/subject.hpp") {
        assert!(compiler.args(["-o", &library]).status().expect("the C++ compiler runs").success());
    }
    println!("cargo::rerun-if-changed=cpp/subject.cpp");
    builder.flag(format!("-L{out}")).link("subject").bind();
}

fn is_newer(file: &str, than: &str) -> bool {
    let time = |path| std::fs::metadata(path).and_then(|it| it.modified()).ok();
    time(file) > time(than)
}
