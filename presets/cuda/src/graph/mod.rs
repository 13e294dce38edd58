//! Graphs: work that is described once and launched many times.

mod capture;
mod edge;
mod exec;
mod mem_op;
mod nodes;

use std::cell::Cell;
use std::marker::PhantomData;
use std::os::unix::ffi::OsStrExt;
use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use self::capture::Capture;
pub use self::edge::{Edge, EdgeKind};
pub use self::exec::GraphExec;
pub use self::mem_op::{Condition, MemOp, MemOpWord};
use crate::error::{c_string, require};
use crate::handle::Handle;
use crate::status::call;
use crate::{Access, Context, ErrorKind, Result, sys};

/// A description of work, built node by node or by [`Stream::capture`](crate::Stream::capture).
///
/// It keeps alive the buffers and kernels that it uses. A launch is ordered with other work as one
/// piece; inside the graph only the edges give an order, and nodes that race leave unspecified values.
#[derive(Debug)]
pub struct Graph {
    raw: Handle<sys::CUgraph_st>,
    id: u64,
    accesses: Vec<Access>,
    context: Context,
    /// The driver does not synchronise the use of a graph, not even reading it.
    not_sync: PhantomData<Cell<()>>,
}

/// One node of a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    address: usize,
    graph: u64,
}

impl Node {
    /// The driver's handle, which is valid as long as its graph.
    pub fn as_raw(self) -> sys::CUgraphNode {
        ptr::with_exposed_provenance_mut(self.address)
    }
}

impl Graph {
    /// A graph with no nodes.
    pub fn new(context: &Context) -> Result<Self> {
        let (_current, mut raw) = (context.enter()?, ptr::null_mut());
        // SAFETY: it writes one handle.
        unsafe { call!(cuGraphCreate(&mut raw, 0)) }?;
        Ok(Self::own(context, raw, Vec::new()))
    }

    fn own(context: &Context, raw: sys::CUgraph, accesses: Vec<Access>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { raw: Handle::new(raw), id, accesses, context: context.clone(), not_sync: PhantomData }
    }

    /// Every node.
    pub fn nodes(&self) -> Result<Vec<Node>> {
        let (_current, mut count) = (self.context.enter()?, 0);
        // SAFETY: with no array it only writes the count.
        unsafe { call!(cuGraphGetNodes(self.as_raw(), ptr::null_mut(), &mut count)) }?;
        let mut nodes = vec![ptr::null_mut(); count];
        if count > 0 {
            // SAFETY: the array has room for `count` handles.
            unsafe { call!(cuGraphGetNodes(self.as_raw(), nodes.as_mut_ptr(), &mut count)) }?;
        }
        Ok(nodes.into_iter().map(|raw| self.node(raw)).collect())
    }

    /// The graph in Graphviz's DOT language, with every detail that the driver has.
    pub fn to_dot(&self) -> Result<String> {
        // The driver can only write it to a file.
        let file = tempfile::NamedTempFile::new().map_err(ErrorKind::Io)?;
        let path = c_string("the temporary file's path", file.path().as_os_str().as_bytes())?;
        let (_current, flags) = (self.context.enter()?, sys::CU_GRAPH_DEBUG_DOT_FLAGS_VERBOSE.0);
        // SAFETY: the graph is alive, and the path is a C string.
        unsafe { call!(cuGraphDebugDotPrint(self.as_raw(), path.as_ptr(), flags)) }?;
        let text = std::fs::read(file.path()).map_err(ErrorKind::Io)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// Its context.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The driver's handle.
    pub fn as_raw(&self) -> sys::CUgraph {
        self.raw.get()
    }

    fn node(&self, raw: sys::CUgraphNode) -> Node {
        Node { address: raw.expose_provenance(), graph: self.id }
    }

    /// The handle of a node, which is known to be alive only if it is one of this graph's.
    fn own_node(&self, node: Node) -> Result<sys::CUgraphNode> {
        require!(node.graph == self.id, "the node belongs to another graph");
        Ok(node.as_raw())
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        let _current = self.context.enter();
        // SAFETY: this is the only owner, and what was instantiated from the graph does not need it.
        unsafe { sys::cuGraphDestroy(self.as_raw()) };
    }
}
