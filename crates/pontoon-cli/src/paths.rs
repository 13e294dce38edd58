//! Paths as they are written into files and shown to people.

use std::path::{Component, Path, PathBuf};

/// The absolute path without links or `..`, of which the last parts need not exist yet.
pub fn resolved(path: &Path) -> std::io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    Ok(resolved)
}

/// The way from `folder` to `path`. Both are resolved.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(path.components().skip(shared)).collect();
    if way.as_os_str().is_empty() { ".".into() } else { way }
}

/// The compiler's flags that take a path, in the same word or the next.
pub const PATH_FLAGS: [&str; 6] = ["-isystem", "-iquote", "-idirafter", "-include", "-I", "-L"];

/// The flags, with each path in its flag's word and passed through `rebase`.
pub fn rebased_flags(flags: &[String], rebase: impl Fn(&Path) -> PathBuf) -> Vec<String> {
    let (mut rebased, mut flags) = (Vec::new(), flags.iter());
    while let Some(flag) = flags.next() {
        let Some((option, rest)) = PATH_FLAGS.iter().find_map(|it| Some((it, flag.strip_prefix(it)?))) else {
            rebased.push(flag.clone());
            continue;
        };
        let path = Path::new(if rest.is_empty() { flags.next().map_or("", String::as_str) } else { rest });
        let moved = rebase(path);
        // `-include` also takes a name on the include path.
        let is_name = *option == "-include" && path.is_relative() && !moved.exists();
        rebased.push(format!("{option}{}", if is_name { path } else { &moved }.display()));
    }
    rebased
}

/// The path as one word of a shell command.
pub fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}

/// The entries of a folder, sorted. One that cannot be read has none.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_between_two_folders() {
        let way = |path: &str, folder: &str| relative(path.as_ref(), folder.as_ref());
        assert_eq!(way("/a/b/c", "/a/d"), Path::new("../b/c"));
        assert_eq!(way("/a/b/c", "/a"), Path::new("b/c"));
        assert_eq!(way("/a", "/a"), Path::new("."));
    }
}
