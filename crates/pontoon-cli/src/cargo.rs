//! Running cargo, and reading what it says.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use pontoon_gen::Error;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(folder);
    cargo
}

/// The workspace around a folder.
#[derive(Deserialize)]
pub struct Metadata<Package> {
    pub packages: Vec<Package>,
    pub target_directory: PathBuf,
    pub workspace_root: PathBuf,
}

impl<Package: DeserializeOwned> Metadata<Package> {
    pub fn of(folder: &Path) -> Result<Self> {
        Self::ask(folder, "--no-deps")
    }

    /// With every package that some feature of the workspace needs.
    pub fn with_dependencies(folder: &Path) -> Result<Self> {
        Self::ask(folder, "--all-features")
    }

    fn ask(folder: &Path, option: &str) -> Result<Self> {
        folder.metadata().map_err(Error::file(folder))?;
        let text = pontoon_shim::output(cargo(folder).args(["metadata", option, "--format-version=1"]))?;
        Ok(serde_json::from_str(&text)?)
    }
}

/// What it prints with `--message-format=json`.
pub struct Messages(pub Vec<Value>);

impl Messages {
    pub fn read(printed: &[u8]) -> Self {
        Self(serde_json::Deserializer::from_slice(printed).into_iter().map_while(Result::ok).collect())
    }

    pub fn errors(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().map(|line| &line["message"]).filter(|message| message["level"] == "error")
    }
}

/// The span that one of rustc's errors is about.
pub fn place_of(error: &Value) -> Option<&Value> {
    error["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)
}
