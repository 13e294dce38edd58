//! What a header's attributes warn of, rustc warns of too.

use crate::project::{Project, assert_mentions, outcome, succeed};

const HEADER: &str = r#"
[[deprecated("use \"grow\" instead")]] inline int resize(int by = 1) noexcept { return by; }
[[nodiscard]] inline int count() noexcept { return 1; }
struct [[deprecated]] Legacy { int x; };
enum Mode { Fast, Slow [[deprecated("too slow")]] };
using Speed [[deprecated]] = Mode;
inline int *raw() { return nullptr; }
"#;

/// The status and the messages of a check that denies warnings.
fn check(project: &Project, body: &str) -> (Option<i32>, String) {
    project.write_program(
        "attributes",
        &[("case", project.path("out"))],
        "",
        &format!("fn main() {{ {body} }}"),
    );
    outcome(&mut project.cargo("check", "app"))
}

#[test]
fn only_a_use_of_what_is_deprecated_or_nodiscard_warns() {
    let project = Project::with(&[("case.hpp", HEADER)]);
    let summary = succeed(&mut project.pontoon("bind case.hpp --safe * --out out"));
    assert_mentions(
        &summary,
        &["Of the bound functions, 2 are safe.", "1 unsafe like raw: its result is a raw"],
    );

    let (status, messages) = check(&project, "assert_eq!((case::count(), case::Fast.0), (1, 0));");
    assert_eq!(status, Some(0), "{messages}");
    let uses =
        "case::count(); case::resize(); case::resize_with().call(); _ = (case::Legacy { x: 1 }, case::Slow);";
    let expected = [
        "unused return value of",
        "resize`: use \"grow\" instead",
        "resize_with`: use \"grow\" instead",
        "deprecated struct",
        "too slow",
    ];
    assert_mentions(&check(&project, uses).1, &expected);
}
