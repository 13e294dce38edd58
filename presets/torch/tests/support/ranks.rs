//! Running a test's body as several ranks, each a process of this test program.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

/// The variables that `torchrun` would set for a rank, with everything on loopback.
pub fn launch(command: &mut Command, rank: usize, size: usize, port: u16) -> Child {
    let numbers = [("RANK", rank), ("WORLD_SIZE", size), ("MASTER_PORT", port.into())];
    command.envs(numbers.map(|(name, number)| (name, number.to_string())));
    command.envs([("MASTER_ADDR", "127.0.0.1"), ("GLOO_SOCKET_IFNAME", "lo")]);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// A command that runs the current test again.
pub fn this_test() -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]);
    command
}

/// Whether this process is one that `launch` started.
pub fn is_rank() -> bool {
    std::env::var_os("RANK").is_some()
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// What the rank printed. It must succeed.
pub fn finish(rank: Child) -> String {
    let output = rank.wait_with_output().unwrap();
    let [printed, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{}\n{printed}\n{errors}", output.status);
    printed
}
