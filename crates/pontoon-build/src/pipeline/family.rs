//! A preset with all those that it inherits.

use std::path::{Path, PathBuf};

use pontoon_gen::{Error, Exports, Preset};
use toml::Table;

/// One preset of a family.
#[derive(Debug)]
pub struct Member {
    /// With the parts that are in use.
    pub preset: Preset,
    /// The name of its crate.
    pub name: String,
    /// Where it was read from.
    pub file: Option<PathBuf>,
    /// Whether it is a parent that has a crate and a build script of its own.
    pub is_crate: bool,
    /// What each entry of `inherits` has led to.
    pub parents: Vec<Parent>,
}

/// What an entry of `inherits` leads to.
#[derive(Debug)]
pub enum Parent {
    /// The member at this position.
    Member(usize),
    /// A dependency whose build script has already run.
    Built(Box<Exports>),
}

/// What a caller knows about an entry of `inherits`.
#[derive(Debug)]
pub enum Known {
    /// It names this preset file.
    File(PathBuf),
    /// See [`Parent::Built`].
    Built(Box<Exports>),
}

/// Gets each entry of `inherits`, and the file that it leads to as a path, if any.
pub type Ask<'a, E> = dyn Fn(&Path, Option<&Path>) -> Result<Option<Known>, E> + 'a;

/// `root` and its ancestors, each once and after its own parents.
pub fn family<E: From<Error>>(root: Member, ask: &Ask<E>) -> Result<Vec<Member>, E> {
    let mut members = Vec::new();
    add(root, &mut Vec::new(), &mut members, ask)?;
    Ok(members)
}

/// `children` are the files whose parents are being looked for, to notice a cycle.
fn add<E: From<Error>>(
    mut member: Member,
    children: &mut Vec<PathBuf>,
    members: &mut Vec<Member>,
    ask: &Ask<E>,
) -> Result<usize, E> {
    let depth = children.len();
    children.extend(member.file.clone());
    for entry in &member.preset.inherits {
        let by_path = Preset::file_at(&member.preset.folder.join(entry)).canonicalize().ok();
        let file = match ask(entry, by_path.as_deref())?.or(by_path.map(Known::File)) {
            Some(Known::File(file)) => file,
            Some(Known::Built(exports)) => {
                member.parents.push(Parent::Built(exports));
                continue;
            }
            None => return Err(member.preset.unknown_parent(entry).into()),
        };
        member.preset.refuse_cycle(entry, children, &file)?;
        let at = match members.iter().position(|known| known.file.as_ref() == Some(&file)) {
            Some(at) => at,
            None => add(Member::parent(file)?, children, members, ask)?,
        };
        member.parents.push(Parent::Member(at));
    }
    children.truncate(depth);
    members.push(member);
    Ok(members.len() - 1)
}

impl Member {
    /// The preset that a family is wanted for. `file` is where it was read from, if it was.
    pub fn root(preset: Preset, name: String, file: Option<&Path>) -> Self {
        let file = file.and_then(|file| Preset::file_at(file).canonicalize().ok());
        Self { preset, name, file, is_crate: false, parents: Vec::new() }
    }

    fn parent(file: PathBuf) -> Result<Self, Error> {
        let manifest = std::fs::read(file.with_file_name("Cargo.toml")).ok();
        let manifest = manifest.filter(|_| file.with_file_name("build.rs").exists());
        // A dependency on a crate turns on its default parts, so only their types are sure to exist.
        let usual = manifest.as_deref().map(default_features);
        let preset =
            Preset::read(&file, |part| usual.as_ref().is_none_or(|it| it.iter().any(|on| on == part)))?;
        let package = manifest.as_deref().and_then(|manifest| value(manifest, "package", "name"));
        let name = package.map_or_else(|| preset.crate_name(), Ok)?;
        Ok(Self { preset, name, file: Some(file), is_crate: manifest.is_some(), parents: Vec::new() })
    }
}

/// The features that a plain dependency on a crate turns on, by its `Cargo.toml`.
pub fn default_features(manifest: &[u8]) -> Vec<String> {
    let features: Table = toml::from_slice::<Table>(manifest)
        .ok()
        .and_then(|mut it| it.remove("features")?.try_into().ok())
        .unwrap_or_default();
    let (mut on, mut unread) = (Vec::new(), vec!["default".to_owned()]);
    while let Some(feature) = unread.pop() {
        let listed = features.get(&feature).and_then(|list| list.clone().try_into::<Vec<String>>().ok());
        unread.extend(listed.into_iter().flatten().filter(|next| !on.contains(next) && *next != feature));
        on.push(feature);
    }
    on
}

fn value(manifest: &[u8], table: &str, key: &str) -> Option<String> {
    Some(toml::from_slice::<Table>(manifest).ok()?.get(table)?.get(key)?.as_str()?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_features_turn_on_others() {
        let mut on = default_features(b"[features]\ndefault = ['a']\na = ['b', 'a']\nb = ['a']\nc = []");
        on.sort();
        assert_eq!(on, ["a", "b", "default"]);
    }
}
