//! `--help` and shell completions.

use crate::project::{Project, assert_mentions, succeed};

const COMMANDS: [&str; 10] =
    ["bind", "trim", "explain", "audit", "diff", "fetch", "doctor", "bundle", "cache", "completions"];

#[test]
fn every_command_shows_examples_that_use_only_its_own_options() {
    let project = Project::with(&[]);
    for command in COMMANDS.map(|command| if command == "cache" { "cache prune" } else { command }) {
        let help = succeed(&mut project.pontoon(&format!("{command} --help")));
        let (options, examples) = help.split_once("Examples:").unwrap();
        let examples: Vec<_> =
            examples.lines().filter(|it| it.starts_with(&format!("  pontoon {command}"))).collect();
        assert!(!examples.is_empty(), "{help}");
        let flags = examples.iter().flat_map(|line| line.split(' ')).filter(|word| word.starts_with("--"));
        assert_mentions(options, &flags.collect::<Vec<_>>());
    }
}

#[test]
fn bash_completes_commands_and_options() {
    let project = Project::with(&[]);
    project.write("completion", succeed(&mut project.pontoon("completions bash")));
    let complete = |words: &str| {
        let script = format!(
            "source completion; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _pontoon pontoon \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[@]}}\""
        );
        succeed(project.command("bash", "-c").arg(script))
    };
    assert_mentions(&complete("pontoon ''"), &COMMANDS);
    assert_eq!(complete("pontoon bind --pkg"), "--pkg-config\n");
}
