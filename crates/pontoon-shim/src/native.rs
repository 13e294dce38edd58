//! Flags and libraries.

use std::path::{Path, PathBuf};

/// The flags that name a folder of headers, in the same word or the next.
const FOLDER_FLAGS: [&str; 4] = ["-isystem", "-iquote", "-idirafter", "-I"];

/// The flags that name a file, or a header on the include path.
const FILE_FLAGS: [&str; 2] = ["-include", "-imacros"];

/// What compiling and linking a shim needs.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
pub struct Native {
    /// Compiler flags, include folders among them. A later one overrides an earlier one.
    pub flags: Vec<String>,
    /// Libraries to link, by the name that follows `-l`.
    pub libraries: Vec<String>,
    /// Folders to look for libraries in, before the system's.
    pub library_folders: Vec<PathBuf>,
}

impl Native {
    /// Sorts flags into those for the compiler and for the linker, with paths made absolute from `folder`.
    pub fn from_flags(flags: &[String], folder: &Path) -> Self {
        let absolute = |path: &Path| std::path::absolute(folder.join(path)).unwrap_or_else(|_| path.into());
        let mut native = Self::default();
        for flag in rebased(flags, absolute) {
            if let Some(folder) = flag.strip_prefix("-L") {
                native.library_folders.push(folder.into());
            } else if let Some(library) = flag.strip_prefix("-l") {
                native.libraries.push(library.to_owned());
            } else if !flag.starts_with("-Wl,") {
                native.flags.push(flag);
            }
        }
        native
    }

    /// Appends `other`. Only a repeated path is left out: the second `-DX` of `-DX -UX -DX` counts.
    pub fn extend(&mut self, other: &Self) {
        fn add<T: Clone + PartialEq>(to: &mut Vec<T>, more: &[T], may_repeat: impl Fn(&T) -> bool) {
            for item in more {
                if may_repeat(item) || !to.contains(item) {
                    to.push(item.clone());
                }
            }
        }
        add(&mut self.flags, &other.flags, |flag| split_path(flag).is_none());
        add(&mut self.libraries, &other.libraries, |_| false);
        add(&mut self.library_folders, &other.library_folders, |_| false);
    }
}

/// The option and the path of a flag that takes one.
pub fn split_path(flag: &str) -> Option<(&'static str, &str)> {
    let mut options = FOLDER_FLAGS.into_iter().chain(FILE_FLAGS).chain(["-L"]);
    options.find_map(|option| Some((option, flag.strip_prefix(option)?))).filter(|_| flag != "-include-pch")
}

/// Whether a flag asks for a C++ before the 17 that a shim needs.
pub fn is_old_standard(flag: &str) -> bool {
    let old = ["++98", "++03", "++0x", "++11", "++1y", "++14"];
    flag.starts_with("-std=") && old.iter().any(|year| flag.ends_with(year))
}

/// The flags, each in one word with its value.
pub fn joined(flags: &[String]) -> Vec<String> {
    let (mut joined, mut flags) = (Vec::new(), flags.iter());
    while let Some(flag) = flags.next() {
        let flag = if flag == "-target" { "--target=" } else { flag };
        let takes_next = ["-D", "-U", "-l", "-x", "--target="].contains(&flag)
            || split_path(flag).is_some_and(|(_, path)| path.is_empty());
        let value = if takes_next { flags.next().map_or("", String::as_str) } else { "" };
        joined.push(format!("{flag}{value}"));
    }
    joined
}

/// The flags, [`joined`], with each path passed through `rebase`.
pub fn rebased(flags: &[String], rebase: impl Fn(&Path) -> PathBuf) -> Vec<String> {
    let moved = |flag: String| {
        let Some((option, path)) = split_path(&flag) else { return flag };
        let (path, moved) = (Path::new(path), rebase(Path::new(path)));
        let is_name = FILE_FLAGS.contains(&option) && path.is_relative() && !moved.exists();
        format!("{option}{}", if is_name { path } else { &moved }.display())
    };
    joined(flags).into_iter().map(moved).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn native(flags: &str) -> Native {
        Native::from_flags(&shlex::split(flags).unwrap(), Path::new("/here"))
    }

    #[test]
    fn flags_are_sorted_and_keep_their_order() {
        let mut all = native("-D A -I inc -L lib -l m -Wl,-z,now -include absent.h");
        all.extend(&native("-UA -DA -I/here/inc -lm --param a --param b"));
        let flags = "-DA -I/here/inc -includeabsent.h -UA -DA --param a --param b";
        assert_eq!(all.flags.join(" "), flags);
        assert_eq!((all.libraries, all.library_folders), (vec!["m".into()], vec!["/here/lib".into()]));
    }
}
