//! Start-up from the variables that `torchrun` sets.

use std::net::{TcpListener, ToSocketAddrs};
use std::str::FromStr;
use std::time::Duration;

use super::{Backend, ProcessGroup, store};
use crate::Result;
use crate::tensor::failure;

fn variable<T: FromStr>(name: &str) -> Result<T> {
    let text = std::env::var(name)
        .map_err(|_| failure(format!("{name} is not set; start the program with torchrun")))?;
    text.parse().map_err(|_| failure(format!("{name} cannot be `{text}`")))
}

/// A group on one machine stays off the network. Any other may reach this one by any of its addresses.
fn listen(host: &str, port: u16) -> std::io::Result<TcpListener> {
    let addresses: Vec<_> = (host, port).to_socket_addrs()?.collect();
    let is_local = host == "localhost" || host.parse().is_ok_and(|it: std::net::IpAddr| it.is_loopback());
    if is_local {
        return TcpListener::bind(&addresses[..]);
    }
    TcpListener::bind(("::", port)).or_else(|_| TcpListener::bind(("0.0.0.0", port)))
}

impl ProcessGroup {
    /// Joins the group that `RANK`, `WORLD_SIZE`, `MASTER_ADDR` and `MASTER_PORT` describe.
    #[track_caller]
    pub fn from_env(backend: Backend, timeout: Duration) -> Result<Self> {
        let (rank, size): (usize, usize) = (variable("RANK")?, variable("WORLD_SIZE")?);
        let (host, port): (String, u16) = (variable("MASTER_ADDR")?, variable("MASTER_PORT")?);
        if rank >= size {
            return Err(failure(format!("RANK is {rank}, but WORLD_SIZE is {size}")));
        }
        let agent_serves = std::env::var("TORCHELASTIC_USE_AGENT_STORE").is_ok_and(|value| value == "True");
        let store = if rank == 0 && !agent_serves {
            let listener = listen(&host, port)
                .map_err(|error| failure(format!("cannot listen on {host}:{port}: {error}")))?;
            store::tcp_server(listener, Some(size), timeout)?
        } else {
            store::tcp_client(&host, port, Some(size), timeout)?
        };
        Self::new(backend, &store::prefixed("default_pg", &store)?, rank, size, timeout)
    }
}
