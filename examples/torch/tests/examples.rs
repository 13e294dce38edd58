//! Each example, on what its Python script writes.

#[path = "../../../presets/torch/tests/support/python.rs"]
mod python;

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

/// The number that ends each line which has `label` in it.
fn figures(command: &mut Command, labels: &[&str]) -> Vec<f64> {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}\n{}", String::from_utf8_lossy(&output.stderr));
    println!("{printed}");
    let lines = printed.lines().filter(|line| labels.iter().any(|label| line.contains(label)));
    lines.map(|line| line.rsplit(' ').next().unwrap().trim_end_matches('%').parse().unwrap()).collect()
}

#[test]
fn the_net_learns_the_digits_step_for_step_as_in_python() {
    let folder = tempfile::tempdir().unwrap();
    python::run("python/digits.py", folder.path(), &[]);
    let found = figures(
        Command::new(env!("CARGO_BIN_EXE_digits")).env_clear().arg(folder.path()),
        &["accuracy", "20 losses"],
    );
    assert!(matches!(found[..], [accuracy, apart] if accuracy >= 97.0 && apart <= 1e-5), "{found:?}");
}

#[test]
fn the_exported_model_gives_pythons_embeddings() {
    let folder = tempfile::tempdir().unwrap();
    python::run("python/embeddings.py", folder.path(), &[]);
    let found =
        figures(Command::new(env!("CARGO_BIN_EXE_embeddings")).env_clear().arg(folder.path()), &["differ"]);
    assert!(matches!(found[..], [apart] if apart <= 1e-4), "{found:?}");
}

/// The ranks are started as `torchrun` starts them, but with a store that stays on loopback.
fn on_two_ranks(program: &str, folder: &Path, label: &str) -> Vec<f64> {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let rank = |rank: &'static str| {
        let mut command = Command::new(program);
        command.envs([
            ("RANK", rank),
            ("WORLD_SIZE", "2"),
            ("MASTER_ADDR", "127.0.0.1"),
            ("MASTER_PORT", &port),
        ]);
        figures(command.envs([("GLOO_SOCKET_IFNAME", "lo"), ("OMP_NUM_THREADS", "1")]).arg(folder), &[label])
    };
    std::thread::scope(|scope| {
        ["0", "1"].map(|it| scope.spawn(move || rank(it))).map(|it| it.join().unwrap()).concat()
    })
}

#[test]
#[ignore = "it needs an idle machine: `cargo xtask matrix parallel-speed` runs it"]
fn a_parallel_step_is_about_as_fast_as_pythons() {
    let folder = tempfile::tempdir().unwrap();
    python::run("python/parallel_speed.py", folder.path(), &[]);
    let theirs: f64 = std::fs::read_to_string(folder.path().join("milliseconds-0")).unwrap().parse().unwrap();
    let ours = on_two_ranks(env!("CARGO_BIN_EXE_parallel_speed"), folder.path(), "median")[0];
    println!("{ours:.1} ms, and Python takes {theirs:.1} ms");
    assert!(ours <= theirs * 1.15);
}

#[test]
fn two_ranks_end_with_the_weights_of_one() {
    let folder = tempfile::tempdir().unwrap();
    let found = on_two_ranks(env!("CARGO_BIN_EXE_data_parallel"), folder.path(), "differs");
    assert!(matches!(found[..], [first, second] if first <= 1e-5 && second <= 1e-5), "{found:?}");
    assert!(folder.path().join("trained.safetensors").is_file());
}

fn fine_tune(arguments: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    python::run("python/gpt2.py", folder.path(), arguments);
    let found = figures(Command::new(env!("CARGO_BIN_EXE_gpt2")).env_clear().arg(folder.path()), &["differ"]);
    assert!(
        matches!(found[..], [mixed, full, resumed, texts] if mixed <= 0.05 && full <= 1e-3 && resumed == 0.0 && texts == 0.0),
        "{found:?}"
    );
}

#[test]
fn a_tiny_gpt2_trains_resumes_and_generates_as_in_python() {
    fine_tune(&["tiny"]);
}

#[test]
#[ignore = "it takes minutes: `cargo xtask matrix distilgpt2` runs it"]
fn so_does_distilgpt2() {
    fine_tune(&[]);
}
