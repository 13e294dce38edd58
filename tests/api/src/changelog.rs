//! The breaks that `CHANGELOG.md` lists.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

/// Earlier sections are about earlier releases, so they excuse nothing.
pub const HEADING: &str = "## Unreleased";

fn unreleased(changelog: &str) -> String {
    let section = changelog.lines().skip_while(|line| line.trim_end() != HEADING).skip(1);
    section.take_while(|line| !line.starts_with("## ")).collect::<Vec<_>>().join("\n")
}

/// The paths of this crate's items that stand in backticks under [`HEADING`], without the crate's name.
pub fn listed_paths(changelog: &str, crate_name: &str) -> BTreeSet<String> {
    let lines = unreleased(changelog);
    let prose = lines.split("```").step_by(2);
    let spans = prose.flat_map(|text| text.split('`').skip(1).step_by(2));
    let paths = spans.filter_map(|span| span.strip_prefix(crate_name)?.strip_prefix("::"));
    paths.map(|path| path.trim_end_matches(['(', ')', '!']).to_owned()).collect()
}

/// The paths in a file of `changed/`. Each stands under `# ` and the bold start of the entry that has its upgrade step.
pub fn paths_apart(changelog: &str, list: &str) -> Result<BTreeSet<String>> {
    let entries = unreleased(changelog).split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut paths, mut has_step) = (BTreeSet::new(), false);
    for line in list.lines() {
        if let Some(start) = line.strip_prefix("# ") {
            ensure!(
                entries.contains(&format!("- **{start}")),
                "no entry under `{HEADING}` starts with \"{start}\""
            );
            has_step = true;
        } else {
            ensure!(has_step, "`{line}` stands under no entry");
            paths.extend(line.split_whitespace().map(str::to_owned));
        }
    }
    Ok(paths)
}
