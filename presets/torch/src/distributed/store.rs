//! The key-value stores through which ranks find each other.

use std::net::TcpListener;
use std::os::fd::IntoRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use pontoon::SharedPtr;

use super::made;
use crate::c10d::Store;
use crate::tensor::failure;
use crate::{__layer, Result};

/// A store in a file that all `size` ranks can reach. The last of them to drop it removes the file.
#[track_caller]
pub fn file(path: impl AsRef<Path>, size: usize) -> Result<SharedPtr<Store>> {
    let size = size.try_into().map_err(|_| failure(format!("{size} ranks are too many")))?;
    __layer::file_store(path.as_ref().as_os_str().as_bytes(), size).map(made)
}

/// A store in this process alone.
#[track_caller]
pub fn memory() -> Result<SharedPtr<Store>> {
    __layer::memory_store().map(made)
}

/// A view of `store` whose keys all start with `prefix`.
#[track_caller]
pub fn prefixed(prefix: &str, store: &SharedPtr<Store>) -> Result<SharedPtr<Store>> {
    __layer::prefix_store(prefix, store).map(made)
}

/// A store that this process serves on `listener`, and so on that address alone.
///
/// With a `size`, it waits until that many ranks have come, this one included.
#[track_caller]
pub fn tcp_server(listener: TcpListener, size: Option<usize>, timeout: Duration) -> Result<SharedPtr<Store>> {
    let address = listener.local_addr().map_err(|error| failure(error.to_string()))?;
    let host = if address.ip().is_unspecified() { "localhost".to_owned() } else { address.ip().to_string() };
    // SAFETY: the store is the socket's only owner from here on.
    unsafe { __layer::tcp_store(host, address.port(), Some(listener.into_raw_fd()), size, timeout) }.map(made)
}

/// The store that another process serves, with the `size` that it was given.
#[track_caller]
pub fn tcp_client(host: &str, port: u16, size: Option<usize>, timeout: Duration) -> Result<SharedPtr<Store>> {
    // SAFETY: it is given no socket.
    unsafe { __layer::tcp_store(host, port, None, size, timeout) }.map(made)
}
