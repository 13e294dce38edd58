//! The `pontoon` command, run as a user runs it.

mod corpus;
mod debian;
mod errors;
mod inheritance;
mod libraries;
mod names;
mod output;
mod project;
mod shipped_presets;
