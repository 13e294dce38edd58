//! libtorch on a GPU: scopes for a stream or a device, graphs, and the caching allocator.
//!
//! Streams come from [`c10::cuda`], as in `getStreamFromPool`. Their handles are `pontoon-cuda`'s types.

#[cfg(pontoon_outline)]
use crate::pontoon_cuda;
use pontoon::Owned;
#[cfg(not(pontoon_outline))]
pub use pontoon_cuda;

use crate::at::cuda::CUDAGraph;
use crate::c10::CachingDeviceAllocator::DeviceStats;
use crate::c10::cuda::{CUDACachingAllocator, CUDAGuard, CUDAStream, CUDAStreamGuard};
use crate::c10::{self, DeviceIndex};
use crate::{__layer, Result};

/// Runs `work` with `device` as this thread's current GPU.
#[track_caller]
pub fn with_device<T>(device: DeviceIndex, work: impl FnOnce() -> Result<T>) -> Result<T> {
    __layer::require_gpu(device)?;
    let _guard = CUDAGuard::new(device)?;
    work()
}

/// Runs `work` with `stream` as this thread's current stream, and its GPU as the current one.
#[track_caller]
pub fn with_stream<T>(stream: &CUDAStream, work: impl FnOnce() -> Result<T>) -> Result<T> {
    __layer::require_gpu(stream.device_index()?)?;
    // SAFETY: safe code gets a `CUDAStream` only from libtorch, which never destroys one.
    let _guard = unsafe { CUDAStreamGuard::new(stream.unwrap()?) }?;
    work()
}

/// The stream as the CUDA runtime and `pontoon_cuda::Stream::borrow_raw` take it.
#[track_caller]
pub fn raw_stream(stream: &CUDAStream) -> Result<pontoon_cuda::sys::cudaStream_t> {
    // SAFETY: it only looks the handle up.
    unsafe { stream.stream() }
}

/// What the caching allocator holds on a GPU, and has held.
#[track_caller]
pub fn memory_stats(device: DeviceIndex) -> Result<DeviceStats> {
    __layer::require_gpu(device)?;
    // SAFETY: the allocator is set up, and has that device.
    unsafe { CUDACachingAllocator::getDeviceStats(device) }
}

/// Gives the allocator's unused memory back to the driver.
#[track_caller]
pub fn empty_cache() -> Result<()> {
    // SAFETY: it frees only blocks that no tensor uses.
    unsafe { CUDACachingAllocator::emptyCache() }
}

/// Operations that were recorded once, and can be launched again as one.
#[derive(Debug)]
pub struct Graph(Owned<CUDAGraph>);

impl Graph {
    /// Records what `work` does on the current GPU, without running it. Each replay fills its result anew.
    #[track_caller]
    pub fn capture<T>(work: impl FnOnce() -> Result<T>) -> Result<(Self, T)> {
        /// Ends the capture if `work` panics or fails.
        struct Capturing(Option<Owned<CUDAGraph>>);

        impl Drop for Capturing {
            fn drop(&mut self) {
                _ = self.0.take().map(end_capture);
            }
        }

        /// After a failure the allocator and the generator still point at the graph, so it is never freed.
        fn end_capture(graph: Owned<CUDAGraph>) -> Result<Owned<CUDAGraph>> {
            let mut graph = std::mem::ManuallyDrop::new(graph);
            // SAFETY: the capture has begun, on this thread and stream.
            unsafe { graph.capture_end() }?;
            Ok(std::mem::ManuallyDrop::into_inner(graph))
        }

        __layer::require_gpu(c10::cuda::current_device()?)?;
        // The default stream cannot be captured, and a side stream does not wait for its work.
        c10::cuda::device_synchronize()?;
        with_stream(&c10::cuda::getStreamFromPool()?, || {
            // SAFETY: the graph is new, and the current stream is not the default one.
            let mut graph = unsafe { CUDAGraph::new() }?;
            // SAFETY: as above.
            unsafe { graph.capture_begin() }?;
            let mut capturing = Capturing(Some(graph));
            let result = work()?;
            Ok((Self(end_capture(capturing.0.take().expect("only this takes it"))?), result))
        })
    }

    /// Launches the operations on the current stream.
    ///
    /// # Safety
    /// The graph holds addresses. Each tensor that it used and did not make is still alive, and has not been
    /// resized.
    #[track_caller]
    pub unsafe fn replay(&mut self) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.0.replay() }
    }
}
