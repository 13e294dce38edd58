//! How much of the modules' headers is bound, by the report of this very build.

#[path = "../../torch/tests/support/report.rs"]
mod report;

/// Of the functions of `cv` that `is_counted` accepts. Destructors are left out.
fn count(is_counted: impl Fn(&report::Declaration) -> bool) -> (usize, usize) {
    report::count(|it| it.name.starts_with("cv::") && !it.name.contains('~') && is_counted(it))
}

#[test]
fn nearly_every_function_that_is_no_template_is_bound() {
    let (bound, all) = count(|it| !it.signature.starts_with("template") && !it.name.contains('>'));
    assert!(bound >= 2300 && bound * 100 >= all * 97, "{bound} of {all}");
}

#[test]
fn so_are_most_when_templates_count() {
    let (bound, all) = count(|_| true);
    assert!(bound * 100 >= all * 92, "{bound} of {all}");
}

/// With a version that is tested, a name that is not in the lock could change in the next release.
#[test]
fn every_name_is_locked() {
    let built = concat!(env!("OUT_DIR"), "/pontoon-opencv/names.lock");
    // A renamed set of overloads has other names in a version that has fewer of them.
    let functions =
        |lock: &str| Vec::from_iter(lock.lines().map(|line| line.split(" = ").next().map(str::to_owned)));
    let is_same =
        functions(&std::fs::read_to_string(built).unwrap()) == functions(include_str!("../names.lock"));
    assert!(is_same, "if only names were added, copy {built} over the preset's lock");
}
