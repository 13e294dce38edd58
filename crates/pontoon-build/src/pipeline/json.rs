//! JSON, with errors that name the file.

use std::path::Path;

use pontoon_gen::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn text(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::file("a path in the preset")(error.into()))
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&std::fs::read(path).map_err(Error::file(path))?)
        .map_err(|error| Error::file(path)(error.into()))
}
