//! Each example, on what its Python script writes.

#[path = "../../../presets/torch/tests/support/python.rs"]
mod python;

use std::net::TcpListener;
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
#[test]
fn two_ranks_end_with_the_weights_of_one() {
    let folder = tempfile::tempdir().unwrap();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let rank = |rank: &'static str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_data_parallel"));
        command.envs([
            ("RANK", rank),
            ("WORLD_SIZE", "2"),
            ("MASTER_ADDR", "127.0.0.1"),
            ("MASTER_PORT", &port),
        ]);
        figures(command.env("GLOO_SOCKET_IFNAME", "lo").arg(folder.path()), &["differs"])
    };
    let found = std::thread::scope(|scope| {
        ["0", "1"].map(|it| scope.spawn(move || rank(it))).map(|it| it.join().unwrap())
    });
    assert!(matches!(found.concat()[..], [first, second] if first <= 1e-5 && second <= 1e-5), "{found:?}");
    assert!(folder.path().join("trained.safetensors").is_file());
}
