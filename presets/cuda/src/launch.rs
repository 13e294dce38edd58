//! Launching kernels.

use std::ffi::c_void;
use std::ptr;

use pontoon::Plain;

use self::sealed::{Described, Sealed};
use crate::error::{invalid, require};
use crate::status::call;
use crate::{Access, DeviceBuffer, Kernel, Result, Stream};

/// The threads that run a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchConfig {
    pub(crate) grid: [u32; 3],
    pub(crate) block: [u32; 3],
    pub(crate) shared_bytes: u32,
}

impl LaunchConfig {
    /// A grid of blocks, and the threads in each, as x, y and z.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        Self { grid, block, shared_bytes: 0 }
    }

    /// One row of 256-thread blocks with at least `len` threads, and at least one block.
    pub fn for_elements(len: usize) -> Result<Self> {
        let blocks = i32::try_from(len.div_ceil(256).max(1))
            .map_err(|_| invalid(format!("{len} threads are more than one row of blocks can hold")))?;
        Ok(Self::new([blocks as u32, 1, 1], [256, 1, 1]))
    }

    /// Gives each block this much dynamic shared memory.
    #[must_use]
    pub fn shared_bytes(self, bytes: u32) -> Self {
        Self { shared_bytes: bytes, ..self }
    }
}

/// What a kernel can take: a plain value, a [`DeviceBuffer`] that it may write, or a [`ReadOnly`] one.
pub trait KernelArg: Sealed {}

/// A buffer that a kernel only reads, so that kernels on several streams can share it at once.
#[derive(Debug)]
pub struct ReadOnly<'a, T>(&'a DeviceBuffer<T>);

impl<T> DeviceBuffer<T> {
    /// This buffer as the argument for a `const T*`.
    pub fn read_only(&self) -> ReadOnly<'_, T> {
        ReadOnly(self)
    }
}

mod sealed {
    pub enum Described {
        Value { address: *const std::ffi::c_void, size: usize },
        Buffer { address: u64, access: crate::Access },
    }

    pub trait Sealed {
        fn describe(&self) -> Described;
    }
}

impl<T: Plain> KernelArg for T {}
impl<T: Plain> Sealed for T {
    fn describe(&self) -> Described {
        Described::Value { address: ptr::from_ref(self).cast(), size: size_of::<T>() }
    }
}

impl<T> KernelArg for DeviceBuffer<T> {}
impl<T> Sealed for DeviceBuffer<T> {
    fn describe(&self) -> Described {
        Described::Buffer { address: self.as_raw(), access: Access::write(self) }
    }
}

impl<T> KernelArg for ReadOnly<'_, T> {}
impl<T> Sealed for ReadOnly<'_, T> {
    fn describe(&self) -> Described {
        Described::Buffer { address: self.0.as_raw(), access: Access::read(self.0) }
    }
}

/// Checks the arguments, and gives `work` the driver's array of them and what the kernel uses.
pub(crate) fn with_arguments<R>(
    kernel: &Kernel,
    arguments: &[&dyn KernelArg],
    work: impl FnOnce(*mut *mut c_void, &[Access]) -> Result<R>,
) -> Result<R> {
    let described: Vec<_> = arguments.iter().map(|argument| argument.describe()).collect();
    let (mut pointers, mut sizes, mut accesses) = (Vec::new(), Vec::new(), vec![Access::keep(kernel)]);
    for argument in &described {
        let (pointer, size) = match argument {
            Described::Value { address, size } => (*address, *size),
            Described::Buffer { address, access } => {
                accesses.push(access.clone());
                (ptr::from_ref(address).cast(), size_of_val(address))
            }
        };
        pointers.push(pointer.cast_mut());
        sizes.push(size);
    }
    if let Some(expected) = &kernel.parameters {
        require!(
            sizes == *expected,
            "`{}` takes arguments of {expected:?} bytes, and was given {sizes:?}",
            kernel.name
        );
    }
    work(if pointers.is_empty() { ptr::null_mut() } else { pointers.as_mut_ptr() }, &accesses)
}

impl Stream {
    /// Starts a kernel. The number and the sizes of the arguments are checked.
    ///
    /// # Safety
    /// The arguments have the types that the kernel declares. With this many threads it stays within the
    /// buffers among them, and writes to no [`ReadOnly`] one. Any other memory that it reaches, through a
    /// raw address, outlives it and is not used by the host meanwhile. In a capture, this holds for every
    /// launch of the graph, as for [`Graph::add_kernel`](crate::Graph::add_kernel).
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        config: LaunchConfig,
        arguments: &[&dyn KernelArg],
    ) -> Result<()> {
        let LaunchConfig { grid: [gx, gy, gz], block: [bx, by, bz], shared_bytes } = config;
        with_arguments(kernel, arguments, |arguments, accesses| {
            // SAFETY: the caller vouches for the kernel. The driver copies the arguments before it returns,
            // and `submit` keeps the code and the buffers until the kernel ends.
            self.submit(accesses, |stream| unsafe {
                let (kernel, extra) = (kernel.as_raw(), ptr::null_mut());
                call!(cuLaunchKernel(kernel, gx, gy, gz, bx, by, bz, shared_bytes, stream, arguments, extra))
            })
        })
    }
}
