//! Generates the bindings from the installed headers.

fn main() {
    let bindings = pontoon_build::bind("pontoon.toml");
    // The safe layer offers what NCCL 2.28 added only where the header has it.
    println!("cargo::rustc-check-cfg=cfg(nccl_2_28)");
    if bindings.contains("ncclAlltoAll") {
        println!("cargo::rustc-cfg=nccl_2_28");
    }
}
