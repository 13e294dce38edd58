//! The `pontoon` command, run as a user runs it.

mod aborting;
mod as_saved;
mod build_cache;
mod build_scripts;
mod bundle;
mod corpus;
mod debian;
mod diff;
mod doctor;
mod errors;
mod explain;
mod faults;
mod help;
mod inheritance;
mod install;
mod libraries;
mod limits;
mod names;
mod options;
mod output;
mod parsers;
mod project;
mod random_abi;
mod shipped_presets;
mod text;
