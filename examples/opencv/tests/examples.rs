//! Each example, run with no variable set.

#[path = "../../../presets/torch/tests/support/python.rs"]
mod python;

use std::process::Command;

/// What ends each line that it prints.
fn last_words(command: &mut Command) -> Vec<String> {
    let output = command.env_clear().output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}\n{}", String::from_utf8_lossy(&output.stderr));
    println!("{printed}");
    printed.lines().map(|line| line.rsplit(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn the_homography_is_found_to_within_a_pixel() {
    let words = last_words(&mut Command::new(env!("CARGO_BIN_EXE_homography")));
    let found = Vec::from_iter(words.iter().map(|word| word.parse::<f64>().unwrap()));
    assert!(matches!(found[..], [_, inliers, error] if inliers >= 100.0 && error < 1.0), "{found:?}");
}

#[test]
fn the_network_gives_pytorchs_scores() {
    let folder = tempfile::tempdir().unwrap();
    python::run("python/resnet.py", folder.path(), &[]);
    let words = last_words(Command::new(env!("CARGO_BIN_EXE_classify")).arg(folder.path()));
    assert!(words[1].parse::<f64>().unwrap() < 1e-4, "{words:?}");
}
