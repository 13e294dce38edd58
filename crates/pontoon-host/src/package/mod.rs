//! The `[packages.NAME]` table of a `pontoon.toml`, and the search for the install it describes.

#[cfg(test)]
mod tests;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Target;
use crate::conda_prefix::CondaPrefix;
use crate::environment::{CACHE_VARIABLES, Environment};
use crate::error::{Cause, Error, Places};
use crate::fetch::Tree;
use crate::files::{entries, existing_folders};
use crate::wheel::{Wheel, total_size};

/// The variables that name the active Python and conda environments. A virtual environment comes
/// first, since one is often activated on top of conda's base.
const ENVIRONMENT_VARIABLES: [&str; 2] = ["VIRTUAL_ENV", "CONDA_PREFIX"];

const PKG_CONFIG_VARIABLES: [&str; 2] = ["PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR"];

/// In a package's folders, it stands for Debian's name of the target.
const MULTIARCH: &str = "{multiarch}";

/// How to recognise, find and fetch a vendor's install.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Package {
    /// Environment variables that name a root. The first that is set decides.
    pub env: Vec<String>,
    /// Roots relative to a `site-packages` folder.
    pub python: Vec<PathBuf>,
    /// Modules of pkg-config. The prefix of each is a root.
    pub pkg_config: Vec<String>,
    /// Absolute roots, searched last.
    pub system: Vec<PathBuf>,
    /// Headers, relative to an include folder, that a root must have.
    pub needs: Vec<PathBuf>,
    /// Include folders, relative to a root.
    pub include: Vec<PathBuf>,
    /// Library folders, relative to a root.
    pub lib: Vec<PathBuf>,
    /// The wheels that a fetch puts into the cache.
    pub wheels: Vec<Wheel>,
    /// The packages of conda-forge that a fetch puts there, in an environment of their own.
    pub conda: Vec<String>,
}

/// Where a [`Package`] was found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Installation {
    /// The folder that the others are under.
    pub root: PathBuf,
    /// The package's include folders that exist.
    pub include: Vec<PathBuf>,
    /// The package's library folders that exist.
    pub lib: Vec<PathBuf>,
}

impl Default for Package {
    fn default() -> Self {
        Self {
            env: Vec::new(),
            python: Vec::new(),
            pkg_config: Vec::new(),
            system: Vec::new(),
            needs: Vec::new(),
            include: vec!["include".into()],
            lib: vec!["lib".into(), "lib64".into(), format!("lib/{MULTIARCH}").into()],
            wheels: Vec::new(),
            conda: Vec::new(),
        }
    }
}

impl Package {
    /// Finds the install: by variable, then in the active Python or conda environment, then in
    /// Pontoon's cache, then through pkg-config and on the system. `name` is for the error, which lists every place searched.
    pub fn locate(&self, name: &str, target: Target) -> Result<Installation, Error> {
        self.locate_in(name, &Environment::of(target))
    }

    /// The environment variables that affect [`locate`](Self::locate).
    pub fn variables(&self) -> Vec<String> {
        let general = ENVIRONMENT_VARIABLES.into_iter().chain(CACHE_VARIABLES).map(String::from);
        let searches = PKG_CONFIG_VARIABLES.into_iter().filter(|_| !self.pkg_config.is_empty());
        self.env.iter().cloned().chain(general).chain(searches.map(String::from)).collect()
    }

    pub(crate) fn locate_in(&self, name: &str, environment: &Environment) -> Result<Installation, Error> {
        let (mut places, target) = (Places::default(), environment.target);
        for variable in &self.env {
            let Some(root) = environment.path(variable) else {
                places.add(variable, "not set");
                continue;
            };
            // Falling back would quietly build against another version than the user asked for.
            let mut places = Places::default();
            return self.first_fit(prefix_roots(&root, target), target, &mut places).ok_or_else(|| {
                Cause::UnfitVariable { variable: variable.clone(), name: name.to_owned(), places }.into()
            });
        }
        self.in_active_environment(environment, &mut places)
            .or_else(|| self.in_cache(name, environment, &mut places))
            .or_else(|| self.through_pkg_config(environment, &mut places))
            .or_else(|| self.on_system(target, &mut places))
            .ok_or_else(|| {
                Cause::NoPackage { name: name.to_owned(), places, remedy: self.remedy(name, target) }.into()
            })
    }

    fn in_active_environment(&self, environment: &Environment, places: &mut Places) -> Option<Installation> {
        ENVIRONMENT_VARIABLES.into_iter().find_map(|variable| {
            let Some(prefix) = environment.path(variable) else {
                places.add(variable, "not set");
                return None;
            };
            let target = environment.target;
            // The rest of an environment is for this machine.
            if target.is_foreign() {
                return self.first_fit([prefix.join(target.prefix_folder)], target, places);
            }
            let pythons = ["lib", "lib64"].into_iter().flat_map(|lib| entries(&prefix.join(lib), "python3"));
            let sites = existing_folders(pythons.map(|python| python.join("site-packages")));
            let mut roots: Vec<_> = sites.iter().flat_map(|site| self.python_roots(site)).collect();
            // Every environment has `include` and `lib`, so only `needs` can tell that the package is there.
            if !self.needs.is_empty() {
                roots.extend(prefix_roots(&prefix, target));
            }
            self.first_fit(roots, target, places)
        })
    }

    fn on_system(&self, target: Target, places: &mut Places) -> Option<Installation> {
        let roots = |root: &PathBuf| {
            if target.is_foreign() { prefix_roots(root, target) } else { vec![root.clone()] }
        };
        self.first_fit(self.system.iter().flat_map(roots), target, places)
    }

    fn through_pkg_config(&self, environment: &Environment, places: &mut Places) -> Option<Installation> {
        self.pkg_config.iter().find_map(|module| {
            let unknown = |why: &String| places.add(format!("pkg-config's `{module}`"), why);
            let prefix = pkg_config_prefix(module, environment).inspect_err(unknown).ok()?;
            self.first_fit([prefix], environment.target, places)
        })
    }

    fn in_cache(&self, name: &str, environment: &Environment, places: &mut Places) -> Option<Installation> {
        let cache = environment.packages_dir().inspect_err(|error| places.add("the cache", error)).ok()?;
        if !self.conda.is_empty() {
            let fetched = CondaPrefix::new(&cache, name, &self.conda);
            if fetched.is_complete() {
                return self.first_fit(
                    prefix_roots(fetched.path(), environment.target),
                    environment.target,
                    places,
                );
            }
            places.add(fetched.path().display(), "not fetched");
        }
        let tree = Tree::new(&cache);
        // Headers alone prove nothing here: they may be of another pin, or of a fetch that was killed.
        if let Some(reason) = self.wheels.iter().find_map(|wheel| tree.lack(wheel)) {
            places.add(tree.root().display(), reason);
            return None;
        }
        self.first_fit(self.python_roots(tree.root()), environment.target, places)
    }

    fn python_roots(&self, site_packages: &Path) -> Vec<PathBuf> {
        self.python.iter().map(|root| site_packages.join(root)).collect()
    }

    fn first_fit(
        &self,
        roots: impl IntoIterator<Item = PathBuf>,
        target: Target,
        places: &mut Places,
    ) -> Option<Installation> {
        roots
            .into_iter()
            .find_map(|root| self.at(&root, target).map_err(|why| places.add(root.display(), why)).ok())
    }

    /// The install under `root`, or why there is none.
    fn at(&self, root: &Path, target: Target) -> Result<Installation, String> {
        if !root.is_dir() {
            return Err("no such folder".to_owned());
        }
        let filled =
            |folder: &PathBuf| root.join(folder.to_string_lossy().replace(MULTIARCH, target.multiarch));
        let under_root = |folders: &[PathBuf]| existing_folders(folders.iter().map(filled));
        let (include, lib) = (under_root(&self.include), under_root(&self.lib));
        let is_missing = |header: &&PathBuf| !include.iter().any(|folder| folder.join(header).is_file());
        let missing = list(self.needs.iter().filter(is_missing));
        if !missing.is_empty() {
            return Err(format!("lacks {missing} (looked in {})", list(&self.include)));
        }
        if include.is_empty() && lib.is_empty() {
            return Err(format!("has none of the folders {}", list(self.include.iter().chain(&self.lib))));
        }
        Ok(Installation { root: root.to_owned(), include, lib })
    }

    fn remedy(&self, name: &str, target: Target) -> String {
        let option = if target.is_foreign() { format!(" --target {}", target.triple) } else { String::new() };
        let own_copy = match self.env.first() {
            Some(variable) => format!("set {variable} to the folder where it is installed"),
            None => format!("add the folder where it is installed to `system` in [packages.{name}]"),
        };
        if self.wheels.is_empty() && !self.conda.is_empty() {
            return format!(
                "Install the system's package for developing with it, or to download conda-forge's, run \
                 `pontoon fetch {name}{option}` (for a preset of your own, `pontoon fetch --preset FILE`). \
                 To use your own copy, {own_copy}."
            );
        }
        if self.wheels.is_empty() {
            return format!("Install it, and {own_copy}.");
        }
        let pins: Vec<_> = self.wheels.iter().map(|wheel| wheel.pin.as_str()).collect();
        format!(
            "To download it ({}), run `pontoon fetch {name}{option}` (for a preset of your own, \
             `pontoon fetch --preset FILE`), or in an active Python environment `pip install {}`. \
             To use your own copy, {own_copy}.",
            total_size(&self.wheels),
            pins.join(" "),
        )
    }
}

/// The folder that a module of pkg-config is installed under, or why that is unknown.
fn pkg_config_prefix(module: &str, environment: &Environment) -> Result<PathBuf, String> {
    let mut command = environment.pkg_config();
    command.args(["--variable=prefix", "--", module]);
    let output = command.output().map_err(|error| format!("cannot run pkg-config: {error}"))?;
    let prefix = OsStr::from_bytes(output.stdout.trim_ascii());
    if output.status.success() { Ok(prefix.into()) } else { Err("not installed".into()) }
}

/// The roots that a prefix may stand for. The target folder is first because it has all the
/// headers, where the prefix itself may have links to only some.
fn prefix_roots(prefix: &Path, target: Target) -> Vec<PathBuf> {
    let own = Some(prefix.join(target.prefix_folder)).filter(|folder| folder.is_dir());
    own.into_iter().chain([prefix.to_owned()]).collect()
}

fn list<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> String {
    paths.into_iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ")
}
