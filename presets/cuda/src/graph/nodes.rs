//! Adding nodes to a graph. Each runs after the nodes that `after` lists.

use std::ptr;

use pontoon::AnyBits;

use super::{Graph, MemOp, Node};
use crate::copy::{Pattern, require_copyable};
use crate::error::{narrow, require};
use crate::launch::with_arguments;
use crate::{Access, DeviceBuffer, Kernel, KernelArg, LaunchConfig, Result, Status, sys};

impl Graph {
    /// Adds a node that does nothing, to join others.
    pub fn add_empty(&mut self, after: &[Node]) -> Result<Node> {
        // SAFETY: `add` supplies every argument.
        self.add("cuGraphAddEmptyNode", after, &[], |node, graph, after, count| unsafe {
            sys::cuGraphAddEmptyNode(node, graph, after, count)
        })
    }

    /// Adds a kernel, with a copy of its arguments.
    ///
    /// # Safety
    /// What [`Stream::launch`](crate::Stream::launch) requires holds at every launch of the graph: for
    /// whatever its buffers then contain, and in any order that the edges allow.
    pub unsafe fn add_kernel(
        &mut self,
        after: &[Node],
        kernel: &Kernel,
        config: LaunchConfig,
        arguments: &[&dyn KernelArg],
    ) -> Result<Node> {
        with_arguments(kernel, arguments, |arguments, accesses| {
            let mut params = sys::CUDA_KERNEL_NODE_PARAMS::default();
            params
                .set_func(kernel.as_raw())
                .set_kernelParams(arguments)
                .set_sharedMemBytes(config.shared_bytes);
            [params.gridDimX, params.gridDimY, params.gridDimZ] = config.grid;
            [params.blockDimX, params.blockDimY, params.blockDimZ] = config.block;
            // SAFETY: the caller vouches for the kernel, and the driver copies the arguments.
            self.add("cuGraphAddKernelNode", after, accesses, |node, graph, after, count| unsafe {
                sys::cuGraphAddKernelNode(node, graph, after, count, &params)
            })
        })
    }

    /// Adds a copy from one buffer to another of the same length.
    pub fn add_copy<T: AnyBits>(
        &mut self,
        after: &[Node],
        from: &DeviceBuffer<T>,
        to: &DeviceBuffer<T>,
    ) -> Result<Node> {
        require_copyable(from, to)?;
        if to.byte_len() == 0 {
            return self.add_empty(after);
        }
        let mut params = sys::CUDA_MEMCPY3D::default();
        params.set_srcMemoryType(sys::CU_MEMORYTYPE_DEVICE).set_srcDevice(from.as_raw());
        params.set_dstMemoryType(sys::CU_MEMORYTYPE_DEVICE).set_dstDevice(to.as_raw());
        params.set_WidthInBytes(to.byte_len()).set_Height(1).set_Depth(1);
        let (accesses, context) = ([Access::read(from), Access::write(to)], self.context.as_raw());
        // SAFETY: the one row is exactly each buffer, and the two are apart.
        self.add("cuGraphAddMemcpyNode", after, &accesses, |node, graph, after, count| unsafe {
            sys::cuGraphAddMemcpyNode(node, graph, after, count, &params, context)
        })
    }

    /// Adds a node that sets every element, as [`Stream::fill`](crate::Stream::fill) does.
    pub fn add_fill<T: AnyBits>(
        &mut self,
        after: &[Node],
        buffer: &DeviceBuffer<T>,
        value: T,
    ) -> Result<Node> {
        if buffer.byte_len() == 0 {
            return self.add_empty(after);
        }
        let (pattern, context) = (Pattern::new(buffer, value)?, self.context.as_raw());
        let mut params = sys::CUDA_MEMSET_NODE_PARAMS::default();
        params.set_dst(buffer.as_raw()).set_value(pattern.value).set_elementSize(pattern.unit as u32);
        params.set_width(pattern.count).set_height(1);
        // SAFETY: the one row is exactly the buffer.
        self.add(
            "cuGraphAddMemsetNode",
            after,
            &[Access::write(buffer)],
            |node, graph, after, count| unsafe {
                sys::cuGraphAddMemsetNode(node, graph, after, count, &params, context)
            },
        )
    }

    /// Adds a batch of 1 to 255 memory operations, which run in order.
    pub fn add_mem_ops(&mut self, after: &[Node], operations: &[MemOp]) -> Result<Node> {
        let len = operations.len();
        require!((1..256).contains(&len), "a batch takes 1 to 255 memory operations, not {len}");
        let mut array: Vec<_> = operations.iter().map(|operation| operation.raw).collect();
        let accesses: Vec<_> = operations.iter().filter_map(|operation| operation.access.clone()).collect();
        let mut params = sys::CUDA_BATCH_MEM_OP_NODE_PARAMS_v1::default();
        params
            .set_ctx(self.context.as_raw())
            .set_count(narrow("the batch", len)?)
            .set_paramArray(array.as_mut_ptr());
        // SAFETY: the count is the array's, which the driver copies. Each address is an element of a buffer.
        self.add("cuGraphAddBatchMemOpNode", after, &accesses, |node, graph, after, count| unsafe {
            sys::cuGraphAddBatchMemOpNode(node, graph, after, count, &params)
        })
    }

    /// Gives `add` the four arguments that every `cuGraphAdd*Node` starts with, all valid.
    fn add(
        &mut self,
        function: &'static str,
        after: &[Node],
        accesses: &[Access],
        add: impl FnOnce(*mut sys::CUgraphNode, sys::CUgraph, *const sys::CUgraphNode, usize) -> sys::CUresult,
    ) -> Result<Node> {
        accesses.iter().try_for_each(|access| access.require_within(&self.context))?;
        let mut after = after.iter().map(|&node| self.own_node(node)).collect::<Result<Vec<_>>>()?;
        // The driver refuses a dependency that is listed twice.
        after.sort();
        after.dedup();
        let (_current, mut raw) = (self.context.enter()?, ptr::null_mut());
        let first = if after.is_empty() { ptr::null() } else { after.as_ptr() };
        add(&mut raw, self.as_raw(), first, after.len()).check_call(function)?;
        accesses.iter().for_each(|access| access.merge_into(&mut self.accesses));
        Ok(self.node(raw))
    }
}
