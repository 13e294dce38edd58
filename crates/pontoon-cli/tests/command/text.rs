//! Text from a header, a path or a flag stays text in the Rust, C++, TOML and commands that are made from it.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::project::{Project, assert_mentions, succeed};

/// What Markdown, Doxygen or Rust would act on.
const COMMENT: &str = r#"(```|````|~~~|```rust|\n|\n\n|\n     |\n\t|- |1\. |> |\\code|@endcode|\\param |\\p |`|<b>|\[a\]|"|\\n|\x{202e}|é|#|compile_error!\(\);| )*"#;

#[test]
fn odd_paths_flags_and_strings_arrive_unchanged() {
    let folder = "a 'b' $(touch c) `d` {e} #f é";
    let header = r#"
#define QUOTED "\"); compile_error!(\"no\"); /* \\ {} $name */\n"
static inline const char *flag(void) { return FLAG; }
"#;
    let project = Project::with(&[(&format!("{folder}/odd.h"), header)]);
    let mut bind = project.pontoon("bind --out out --write-preset pontoon.toml --runtime");
    bind.arg(format!("{folder}/\"runtime\"")).arg(format!("{folder}/odd.h"));
    succeed(bind.args(["--", r#"-DFLAG="x\" y; $(touch c) {}""#]));
    let from_options = project.read("out/build.rs");

    let main = r#"fn main() {
        let flag = unsafe { std::ffi::CStr::from_ptr(odd::flag()) };
        print!("{}{}", odd::QUOTED.to_str().unwrap(), flag.to_str().unwrap());
    }"#;
    let printed = project.run_program("odd-text", &[("odd", project.path("out"))], main);
    assert_eq!(printed, "\"); compile_error!(\"no\"); /* \\ {} $name */\nx\" y; $(touch c) {}");
    project.bind("--preset pontoon.toml");
    assert!(project.read("out/build.rs") == from_options && !project.path("c").exists());
}

#[test]
fn no_comment_becomes_code_or_a_doctest() {
    let mut runner = TestRunner::deterministic();
    let comments = prop::collection::vec(COMMENT, 600).new_tree(&mut runner).unwrap().current();
    let declare = |(at, comment): (usize, &String)| match at % 2 {
        0 => format!("/** {comment} */\nint f{at}(void);\n"),
        _ => format!("/// {}\nint f{at}(void);\n", comment.replace('\n', "\n/// ")),
    };
    let project =
        Project::with(&[("comments.h", &comments.iter().enumerate().map(declare).collect::<String>())]);
    project.bind("comments.h");
    assert_eq!(project.bound().len(), comments.len());
    assert_mentions(&succeed(&mut project.cargo("test --doc", "out")), &["running 0 tests"]);
}
