//! One entry of a package's `wheels` list.

use std::path::{Component, Path};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// A pinned wheel, written `{ pin = "name==1.2", size-mb = 30, unpack = ["name/include"] }`.
///
/// `size-mb` is the size of the download. `unpack` lists the only files and folders to take from
/// the wheel; without it, all are taken.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Wheel {
    #[serde(deserialize_with = "exact_pin")]
    pub(crate) pin: String,
    #[serde(deserialize_with = "megabytes")]
    pub(crate) size_mb: f64,
    #[serde(default, deserialize_with = "inner_paths", skip_serializing_if = "Vec::is_empty")]
    pub(crate) unpack: Vec<String>,
}

impl Wheel {
    /// The project's name, in one spelling for all that pip treats as equal.
    pub(crate) fn project(&self) -> String {
        let name = self.pin.split("==").next().unwrap_or_default();
        name.to_ascii_lowercase().replace(['_', '.'], "-")
    }

    /// The pin in one spelling. It is safe as a file name.
    pub(crate) fn release(&self) -> String {
        format!("{}=={}", self.project(), self.pin.rsplit("==").next().unwrap_or_default())
    }
}

/// Whether unpacking the paths `have` also gives the paths `want`. An empty list is the whole wheel.
pub(crate) fn covers(have: &[String], want: &[String]) -> bool {
    let is_covered = |path: &String| have.iter().any(|folder| Path::new(path).starts_with(folder));
    have.is_empty() || (!want.is_empty() && want.iter().all(is_covered))
}

/// The size of all these downloads, as in "5.6 MB" or "734 MB".
pub(crate) fn total_size<'a>(wheels: impl IntoIterator<Item = &'a Wheel>) -> String {
    let megabytes: f64 = wheels.into_iter().map(|wheel| wheel.size_mb).sum();
    format!("{megabytes:.*} MB", usize::from(megabytes < 10.0))
}

/// Only `name==version` passes, so a pin is never read as an option, a URL or a path.
fn exact_pin<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let is_word = |text: &str, punctuation: &str| {
        text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
    };
    let pin = String::deserialize(deserializer)?;
    match pin.split_once("==") {
        Some((name, version)) if is_word(name, "-_.") && is_word(version, ".+!") => Ok(pin),
        _ => Err(D::Error::custom(format!("`{pin}` is not an exact pin; write it as `name==1.2.3`"))),
    }
}

fn megabytes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let size = f64::deserialize(deserializer)?;
    if size.is_finite() && size >= 0.0 {
        Ok(size)
    } else {
        Err(D::Error::custom(format!("{size} is not a size in megabytes")))
    }
}

fn inner_paths<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let is_inner = |path: &str| {
        !path.is_empty()
            && !path.contains(char::is_control)
            && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
    };
    let paths = Vec::<String>::deserialize(deserializer)?;
    match paths.iter().find(|path| !is_inner(path)) {
        None => Ok(paths),
        Some(path) => {
            Err(D::Error::custom(format!("{path:?} is not a path inside a wheel, such as \"name/include\"")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Wheel, String> {
        toml::from_str(text).map_err(|error| error.to_string())
    }

    #[test]
    fn spellings_of_one_project_agree() {
        let wheel = parse("pin = 'My_Lib.Core==1.0+cpu'\nsize-mb = 3").unwrap();
        assert_eq!((wheel.project(), wheel.release()), ("my-lib-core".into(), "my-lib-core==1.0+cpu".into()));
    }

    #[test]
    fn anything_but_an_exact_pin_is_refused() {
        for pin in ["a", "a>=1", "a==1.*", "==1", "a==", "--pre==1", "../a==1", "a==1 b==2"] {
            let message = parse(&format!("pin = '{pin}'\nsize-mb = 1")).unwrap_err();
            assert!(message.contains("is not an exact pin"), "{pin}: {message}");
        }
    }

    #[test]
    fn bad_sizes_and_paths_are_refused() {
        assert!(parse("pin = 'a==1'\nsize-mb = -1").unwrap_err().contains("not a size"));
        for path in ["", "/a", "a/../b", "./a"] {
            let message = parse(&format!("pin = 'a==1'\nsize-mb = 1\nunpack = ['{path}']")).unwrap_err();
            assert!(message.contains("not a path inside a wheel"), "{path}: {message}");
        }
    }

    #[test]
    fn a_folder_covers_what_is_under_it_and_no_more() {
        let include = ["a/include".to_owned()];
        assert!(covers(&include, &["a/include/b".to_owned()]) && covers(&[], &include));
        assert!(!covers(&include, &["a/includes".to_owned()]) && !covers(&include, &[]));
    }
}
