//! A module of bindings for each folder of `corpus` and `features`.

include!(concat!(env!("OUT_DIR"), "/modules.rs"));
