//! Runs `protoc`, and binds what `uses.lock` records of its output.

use std::path::PathBuf;
use std::process::Command;

fn main() {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    let (header, source) = (out.join("manifest.pb.h"), out.join("manifest.pb.cc"));
    println!("cargo::rerun-if-changed=manifest.proto");
    // Cargo watches the header too, so writing it needlessly would start this script at every build.
    let time = |file: &std::path::Path| file.metadata().and_then(|it| it.modified()).ok();
    if time(&header) < time("manifest.proto".as_ref()) {
        let status = Command::new("protoc").arg("--cpp_out").arg(&out).arg("manifest.proto").status();
        assert!(status.expect("protoc is installed").success());
    }
    pontoon_build::Builder::new().preset("pontoon.toml").header(header).source(source).bind();
}
