//! `names.lock` holds Rust names across versions of a header.

use std::collections::BTreeMap;

use crate::project::Project;

const OLD: &str = "\
inline int scale(int factor) { return factor; }
inline int scale(int width, int height) { return width * height; }
inline int scale(double ratio) { return ratio; }
";

/// The Rust form of each C++ signature.
fn forms(project: &Project) -> BTreeMap<String, String> {
    project.bound().iter().map(|entry| (entry["signature"].to_string(), entry["rust"].to_string())).collect()
}

#[test]
fn an_overload_added_at_the_top_changes_no_name() {
    let project = Project::with(&[("scale.hpp", OLD)]);
    project.bind("scale.hpp");
    let old = forms(&project);
    let are_kept = |new: BTreeMap<_, _>| old.iter().all(|(signature, rust)| new[signature] == *rust);

    project.write("scale.hpp", format!("inline int scale() {{ return 1; }}\n{OLD}"));
    project.bind("scale.hpp");
    assert_eq!((old.len(), forms(&project).len()), (3, 4));
    assert!(are_kept(forms(&project)));

    // Without the lock, the new overload takes the plain name.
    std::fs::remove_file(project.path("out/names.lock")).unwrap();
    project.bind("scale.hpp");
    assert!(!are_kept(forms(&project)));
}
