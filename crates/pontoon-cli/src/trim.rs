//! `pontoon trim`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use pontoon_gen::Error;
use pontoon_gen::uses::Uses;
use serde::Deserialize;
use toml_edit::{DocumentMut, InlineTable, Item, Table};

use crate::cargo::Metadata;
use crate::output::rewrite;
use crate::terminal::{self, counted};

pub const EXAMPLES: &str = "\
Examples:
  pontoon trim
  pontoon trim path/to/workspace";

/// From the workspace's root.
const RECORD: &str = ".cargo/uses.lock";

#[derive(Args)]
pub struct Options {
    /// A folder in the workspace
    #[arg(default_value = ".", value_name = "CRATE")]
    folder: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
}

impl Package {
    fn generates(&self) -> bool {
        self.dependencies.iter().any(|it| it.name == "pontoon-build" && it.kind.as_deref() == Some("build"))
    }
}

pub fn run(Options { folder }: Options) -> Result<()> {
    let Metadata { packages, workspace_root, .. } = Metadata::<Package>::with_dependencies(&folder)?;
    let (mut uses, mut scanned) = (Uses::default(), BTreeSet::new());
    for bound in packages.iter().filter(|package| package.generates()) {
        let users = users_of(bound, &packages);
        // Bindings that inherit these need all their types.
        if let Some(child) = users.iter().find(|user| user.generates()) {
            terminal::print(&format!("{} stays whole, because {} may inherit it", bound.name, child.name))?;
        } else if !users.is_empty() {
            uses.crates.insert(bound.name.clone());
            let own = bound.manifest_path.starts_with(&workspace_root).then_some(bound);
            scanned.extend(users.into_iter().chain(own).filter_map(|user| user.manifest_path.parent()));
        }
    }
    if uses.crates.is_empty() {
        bail!(
            "{}: no dependency there can be trimmed; that needs one whose build script binds",
            folder.display()
        );
    }
    scanned.into_iter().try_for_each(|folder| uses.scan(folder))?;
    (uses.calls, uses.operators) = Default::default();

    let config = config_file(&workspace_root);
    let settings = with_variable(&config)?;
    rewrite(&workspace_root.join(RECORD), uses.to_toml())?;
    rewrite(&config, settings)?;
    terminal::print(&format!(
        "Cargo now binds only what these {} need of {}.\nCommit {RECORD} and {}, and run this again when you use \
         something new.",
        counted(uses.names.len(), "name", "names"),
        Vec::from_iter(uses.crates).join(", "),
        config.strip_prefix(&workspace_root).unwrap_or(&config).display(),
    ))
}

/// The packages that depend on one, also through others.
fn users_of<'p>(used: &Package, packages: &'p [Package]) -> Vec<&'p Package> {
    let (mut users, mut unvisited) = (Vec::<&Package>::new(), vec![used.name.as_str()]);
    while let Some(name) = unvisited.pop() {
        for user in packages.iter().filter(|it| it.dependencies.iter().any(|needed| needed.name == name)) {
            if user.name != used.name && !users.iter().any(|known| std::ptr::eq(*known, user)) {
                users.push(user);
                unvisited.push(&user.name);
            }
        }
    }
    users
}

/// Cargo prefers the file of the older name, if there is one.
fn config_file(root: &Path) -> PathBuf {
    Some(root.join(".cargo/config")).filter(|file| file.is_file()).unwrap_or(root.join(".cargo/config.toml"))
}

/// The text of cargo's settings, with the variable that leads build scripts to the record.
fn with_variable(file: &Path) -> Result<String> {
    let text =
        if file.exists() { std::fs::read_to_string(file).map_err(Error::file(file))? } else { String::new() };
    let mut settings: DocumentMut = text.parse().map_err(|error| anyhow!("{}: {error}", file.display()))?;
    let variables = settings.entry("env").or_insert(Item::Table(Table::new())).as_table_like_mut();
    let variables = variables.with_context(|| format!("{}: `env` is no table", file.display()))?;
    let mut place = InlineTable::new();
    place.insert("value", RECORD.into());
    place.insert("relative", true.into());
    if variables.get(Uses::VARIABLE).and_then(|it| it.get("value")?.as_str()) == Some(RECORD) {
        return Ok(text);
    }
    variables.insert(Uses::VARIABLE, toml_edit::value(place));
    let edited = settings.to_string();
    Ok(if text.contains("\r\n") { edited.replace("\r\n", "\n").replace('\n', "\r\n") } else { edited })
}
