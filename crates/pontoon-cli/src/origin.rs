//! Where a crate belongs and how it was made: the project around it, and the command that makes it again.

use std::path::{Path, PathBuf};

use pontoon_gen::Preset;
use pontoon_gen::project::{Project, common_folder, resolved};

/// The project of a crate in `out`. Its root is the outermost folder that there is a sign for.
///
/// `typed` are the paths on the command line. Where one of those, or of the preset's, is relative, the user
/// thinks of the two ends as belonging together.
pub fn project(out: &Path, here: &Path, preset: &Preset, typed: &[PathBuf]) -> Project {
    let reach = |from: &Path, path: &PathBuf| {
        let target = resolved(&from.join(path)).ok().filter(|it| path.is_relative() && it.exists())?;
        Some(common_folder(from, &target))
    };
    let mut roots = vec![here.to_owned(), preset.folder.clone()];
    roots.extend(typed.iter().filter_map(|path| reach(here, path)));
    roots.extend(preset.paths().filter_map(|path| reach(&preset.folder, &path)));
    roots.extend(out.parent().map(Path::to_owned));
    let around = || out.ancestors().skip(1).map(Path::to_owned);
    roots.extend(around().find(|folder| folder.join(".git").exists()));
    roots.extend(around().find(|folder| folder.join("Cargo.toml").exists()));

    // Nobody moves these, and they hold what is no part of a project.
    let fixed = [std::env::home_dir(), Some(std::env::temp_dir()), Some("/usr/local".into())];
    let fixed: Vec<PathBuf> =
        fixed.into_iter().flatten().filter_map(|folder| resolved(&folder).ok()).collect();
    roots.retain(|root| out.starts_with(root) && !fixed.iter().any(|folder| folder.starts_with(root)));
    Project { folder: out.to_owned(), root: roots.into_iter().min().unwrap_or_else(|| out.to_owned()) }
}
