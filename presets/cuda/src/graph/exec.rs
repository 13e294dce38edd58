//! Graphs that are ready to launch.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr;

use super::Graph;
use crate::error::require;
use crate::handle::Handle;
use crate::status::call;
use crate::{Access, Context, ErrorKind, Result, Status, StatusError, Stream, sys};

/// An instantiated [`Graph`]. It keeps the buffers and kernels alive, and does not need the graph.
#[derive(Debug)]
pub struct GraphExec {
    raw: Handle<sys::CUgraphExec_st>,
    accesses: Vec<Access>,
    context: Context,
    /// The driver does not synchronise the use of a graph.
    not_sync: PhantomData<Cell<()>>,
}

impl Graph {
    /// Checks the graph, and prepares it for [`Stream::launch_graph`].
    pub fn instantiate(&self) -> Result<GraphExec> {
        let (_current, mut raw) = (self.context.enter()?, ptr::null_mut());
        // SAFETY: the graph is alive, and it writes one handle.
        unsafe { call!(cuGraphInstantiateWithFlags(&mut raw, self.as_raw(), 0)) }?;
        let (accesses, context) = (self.accesses.clone(), self.context.clone());
        Ok(GraphExec { raw: Handle::new(raw), accesses, context, not_sync: PhantomData })
    }
}

impl GraphExec {
    /// Takes the parameters of a graph with the same shape, which is faster than instantiating that.
    ///
    /// Earlier launches are not affected. If the graphs differ too much, the error says how.
    pub fn update(&mut self, graph: &Graph) -> Result<()> {
        require!(graph.context == self.context, "the graph belongs to another GPU");
        let (current, mut info) = (self.context.enter()?, sys::CUgraphExecUpdateResultInfo::default());
        // SAFETY: both are alive and not shared between threads, and it writes one struct.
        let status = unsafe { sys::cuGraphExecUpdate(self.as_raw(), graph.as_raw(), &mut info) };
        drop(current);
        if status == sys::CUDA_SUCCESS {
            self.accesses.clone_from(&graph.accesses);
            return Ok(());
        }
        // The manual does not promise that a failed update has changed nothing.
        graph.accesses.iter().for_each(|access| access.merge_into(&mut self.accesses));
        if status == sys::CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE {
            let reason = Some(format!("{:?}", info.result));
            return Err(
                ErrorKind::Status(StatusError::new(status.0.into(), format!("{status:?}"), reason)).into()
            );
        }
        status.check_call("cuGraphExecUpdate").map(drop)
    }

    /// The driver's handle.
    pub fn as_raw(&self) -> sys::CUgraphExec {
        self.raw.get()
    }
}

impl Drop for GraphExec {
    fn drop(&mut self) {
        let _current = self.context.enter();
        // SAFETY: this is the only owner. The driver lets a running launch finish first.
        unsafe { sys::cuGraphExecDestroy(self.as_raw()) };
    }
}

impl Stream {
    /// Starts a graph. Launches of one [`GraphExec`] run one after another, on whichever streams.
    pub fn launch_graph(&self, graph: &GraphExec) -> Result<()> {
        require!(graph.context == *self.context(), "the graph belongs to another GPU than the stream");
        // SAFETY: each kernel was vouched for when it was added, and `submit` keeps all that the nodes use.
        self.submit(&graph.accesses, |stream| unsafe { call!(cuGraphLaunch(graph.as_raw(), stream)) })
    }
}
