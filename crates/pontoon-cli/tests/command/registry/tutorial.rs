//! Follows `docs/tutorial.md` as a reader would.
//!
//! A block of TOML or Rust goes into the file that its first line names, or onto its end if that says "more".
//! In a `console` block each `$` starts a command, and each line after it is a part of what that prints.

use std::fs;
use std::path::PathBuf;

use super::User;
use crate::project::{assert_mentions, outcome, workspace};

/// A command that prints one of these is shown to fail.
const FAILURES: [&str; 3] = ["error", "Found", "Can break callers"];

pub fn follow(user: &User) {
    let page = fs::read_to_string(workspace().join("docs/tutorial.md")).unwrap();
    let mut folder = user.project.path("");
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("console", text) => {
                format!("\n{text}").split("\n$ ").skip(1).for_each(|step| run(user, &mut folder, step))
            }
            ("toml" | "rust", text) => {
                let named = text.lines().next().unwrap().trim_start_matches(['#', '/', ' ']);
                let (file, is_more) = named.strip_suffix(", more").map_or((named, false), |it| (it, true));
                let before =
                    if is_more { fs::read_to_string(folder.join(file)).unwrap() } else { String::new() };
                fs::write(folder.join(file), before + text).unwrap();
            }
            (other, _) => panic!("nothing runs a block of `{other}`"),
        }
    }
}

fn run(user: &User, folder: &mut PathBuf, step: &str) {
    let mut lines = step.lines();
    let line = lines.next().unwrap();
    if let Some(inner) = line.strip_prefix("cd ") {
        return folder.push(inner);
    }
    let shown = Vec::from_iter(lines.flat_map(|line| line.split("...")).map(str::trim));
    let (status, printed) = outcome(user.shell(line).current_dir(&folder));
    let is_failure = shown.iter().any(|line| FAILURES.iter().any(|start| line.starts_with(start)));
    assert_eq!(status != Some(0), is_failure, "`{line}` printed:\n{printed}");
    assert_mentions(&printed, &shown);
}
