//! The record of `pontoon trim`, by which a crate's user has it bind only what the program names.

use std::path::{Path, PathBuf};

use pontoon_gen::uses::Uses;
use pontoon_gen::{Error, Result};
use pontoon_shim::cargo::variable;
use pontoon_shim::watch;

use crate::pipeline::Member;

/// The names in the program and in the crate's own Rust, if the record is for this crate.
pub fn names_for(root: &Member) -> Result<Option<Uses>> {
    watch::variables([Uses::VARIABLE.to_owned()]);
    let Some(record) = std::env::var_os(Uses::VARIABLE).filter(|it| !it.is_empty()).map(PathBuf::from) else {
        return Ok(None);
    };
    if !record.is_file() {
        let problem = format!("`{}` names this file, which is missing; run `pontoon trim`", Uses::VARIABLE);
        return Err(Error::file(record)(std::io::Error::other(problem)));
    }
    watch::file(&record);
    let mut uses = Uses::read(&record)?;
    if !uses.crates.contains(&root.name) || root.preset.uses.is_some() {
        return Ok(None);
    }
    let own = Path::new(&variable("CARGO_MANIFEST_DIR")?).join("src");
    if own.is_dir() {
        watch::file(&own);
        uses.scan(&own)?;
    }
    Ok(Some(uses.only_names()))
}
