//! The breaks that `CHANGELOG.md` lists.

use std::collections::BTreeSet;

/// Earlier sections are about earlier releases, so they excuse nothing.
pub const HEADING: &str = "## Unreleased";

/// The paths of this crate's items that stand in backticks under [`HEADING`], without the crate's name.
pub fn listed_paths(changelog: &str, crate_name: &str) -> BTreeSet<String> {
    let section = changelog.lines().skip_while(|line| line.trim_end() != HEADING).skip(1);
    let lines = section.take_while(|line| !line.starts_with("## ")).collect::<Vec<_>>().join("\n");
    let prose = lines.split("```").step_by(2);
    let spans = prose.flat_map(|text| text.split('`').skip(1).step_by(2));
    let paths = spans.filter_map(|span| span.strip_prefix(crate_name)?.strip_prefix("::"));
    paths.map(|path| path.trim_end_matches(['(', ')', '!']).to_owned()).collect()
}
