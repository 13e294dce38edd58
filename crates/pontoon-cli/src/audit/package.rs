//! The crate that is audited, as cargo sees it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pontoon_build::pipeline::CALLS;
use pontoon_gen::calls::Calls;
use pontoon_gen::{Error, limits};
use serde::Deserialize;
use toml::{Table, toml};

use crate::cargo::Metadata;
use crate::paths::children;

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub id: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
    #[serde(skip)]
    pub target: PathBuf,
    #[serde(skip)]
    pub workspace: PathBuf,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    req: String,
    source: Option<String>,
    path: Option<String>,
    kind: Option<String>,
    optional: bool,
}

impl Package {
    pub fn at(folder: &Path) -> Result<Self> {
        let manifest = folder.join("Cargo.toml");
        let manifest = manifest.canonicalize().map_err(Error::file(manifest))?;
        let Metadata { packages, target_directory, workspace_root } = Metadata::<Self>::of(folder)?;
        let own = packages.into_iter().find(|package| package.manifest_path == manifest);
        let own =
            own.with_context(|| format!("{} is a workspace; name one of its crates", folder.display()))?;
        Ok(Self { target: target_directory, workspace: workspace_root, ..own })
    }

    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().expect("a file has a folder")
    }

    /// The calls of a crate that `pontoon bind` wrote, or else of the bindings that its build script wrote to `built`.
    pub fn calls(&self, built: Option<&Path>, name: Option<&str>) -> Result<Calls> {
        let mut folders = built.map(children).unwrap_or_default();
        folders.sort_by_key(|folder| !name.is_some_and(|name| folder.ends_with(name)));
        let mut files =
            [self.folder().to_owned()].into_iter().chain(folders).map(|folder| folder.join(CALLS));
        let file = files.find(|file| file.is_file()).with_context(|| {
            format!("{} has no {CALLS}: it holds no bindings of this release of Pontoon", self.name)
        })?;
        let unreadable = |error| anyhow::anyhow!("{}: {error}; bind again with this command", file.display());
        serde_json::from_slice(&limits::read(&file, limits::REPORT_BYTES)?).map_err(unreadable)
    }

    /// The manifest of a program that uses this crate, and can name the types that it has from others.
    pub fn manifest_of_user(&self, features: &[String]) -> String {
        let (path, features) = (self.folder().to_string_lossy().into_owned(), features.to_vec());
        let mut dependencies = toml! { libc = "0.2" };
        dependencies.insert(self.name.clone(), toml! { path = path features = features }.into());
        for needed in self.dependencies.iter().filter(|it| it.kind.is_none() && !it.optional) {
            dependencies.entry(&needed.name).or_insert(needed.table().into());
        }
        let name = format!("audit-of-{}", self.name);
        let manifest = toml! {
            dependencies = dependencies
            [package]
            name = name
            edition = "2024"
            [workspace]
        };
        manifest.to_string()
    }
}

impl Dependency {
    fn table(&self) -> Table {
        let mut table = toml! { default-features = false };
        let git = self.source.as_deref().and_then(|source| source.strip_prefix("git+"));
        // As in `git+https://host/repository?branch=next`.
        let (url, choice) =
            git.and_then(|git| git.split_once('?')).map_or((git, None), |it| (Some(it.0), Some(it.1)));
        let place = self.path.as_deref().map(|path| ("path", path)).or(url.map(|url| ("git", url)));
        let keys = [place.or(Some(("version", &self.req))), choice.and_then(|choice| choice.split_once('='))];
        table.extend(keys.into_iter().flatten().map(|(key, value)| (key.to_owned(), value.into())));
        table
    }
}
