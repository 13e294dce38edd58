//! Typed edges between a graph's nodes.

use std::ptr;

use super::{Graph, Node};
use crate::error::invalid;
use crate::status::call;
use crate::sys::{self, CUgraphEdgeData};
use crate::{Error, Result};

/// When the node at the end of an edge may start. Only kernels can be joined by other than `Full`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EdgeKind {
    /// When the first has finished, and its writes can be seen.
    #[default]
    Full,
    /// When every block of the first has called `cudaTriggerProgrammaticLaunchCompletion` or ended.
    /// The second calls `cudaGridDependencySynchronize` before it reads what the first wrote.
    Programmatic,
    /// When every block of the first has started.
    LaunchOrder,
    /// The same, and the second may call `cudaGridDependencySynchronize`.
    ProgrammaticLaunchOrder,
}

/// A dependency in a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Edge {
    /// The node that runs first.
    pub from: Node,
    /// The node that depends on it.
    pub to: Node,
    /// How it depends on it.
    pub kind: EdgeKind,
}

/// The incoming port and the reserved bytes are always zero.
impl From<EdgeKind> for CUgraphEdgeData {
    fn from(kind: EdgeKind) -> Self {
        let (ordinary, programmatic) =
            (sys::CU_GRAPH_DEPENDENCY_TYPE_DEFAULT, sys::CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC);
        let (port, dependency) = match kind {
            EdgeKind::Full => (sys::CU_GRAPH_KERNEL_NODE_PORT_DEFAULT, ordinary),
            EdgeKind::Programmatic => (sys::CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC, programmatic),
            EdgeKind::LaunchOrder => (sys::CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER, ordinary),
            EdgeKind::ProgrammaticLaunchOrder => (sys::CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER, programmatic),
        };
        *Self::default().set_from_port(port as u8).set_type(dependency.0 as u8)
    }
}

impl TryFrom<CUgraphEdgeData> for EdgeKind {
    type Error = Error;

    fn try_from(data: CUgraphEdgeData) -> Result<Self> {
        let members = |it: CUgraphEdgeData| (it.from_port(), it.to_port(), it.r#type(), it.reserved);
        [Self::Full, Self::Programmatic, Self::LaunchOrder, Self::ProgrammaticLaunchOrder]
            .into_iter()
            .find(|&kind| members(kind.into()) == members(data))
            .ok_or_else(|| invalid(format!("{data:?} is no kind of edge that this version knows")))
    }
}

impl Graph {
    /// Makes `to` depend on `from`. Two nodes can have only one edge.
    pub fn add_edge(&mut self, from: Node, to: Node, kind: EdgeKind) -> Result<()> {
        let (from, to, data) = (self.own_node(from)?, self.own_node(to)?, CUgraphEdgeData::from(kind));
        let _current = self.context.enter()?;
        // SAFETY: each array has one element, and both nodes are this graph's.
        unsafe { call!(cuGraphAddDependencies_v2(self.as_raw(), &from, &to, &data, 1)) }
    }

    /// Every edge.
    pub fn edges(&self) -> Result<Vec<Edge>> {
        let (_current, graph, mut count) = (self.context.enter()?, self.as_raw(), 0);
        // SAFETY: with no arrays it only writes the count.
        unsafe {
            call!(cuGraphGetEdges_v2(graph, ptr::null_mut(), ptr::null_mut(), ptr::null_mut(), &mut count))
        }?;
        let (mut from, mut to) = (vec![ptr::null_mut(); count], vec![ptr::null_mut(); count]);
        let mut data = vec![CUgraphEdgeData::default(); count];
        if count > 0 {
            // SAFETY: each array has room for `count` elements.
            unsafe {
                call!(cuGraphGetEdges_v2(
                    graph,
                    from.as_mut_ptr(),
                    to.as_mut_ptr(),
                    data.as_mut_ptr(),
                    &mut count
                ))
            }?;
        }
        let edge = |at: usize| {
            Ok(Edge { from: self.node(from[at]), to: self.node(to[at]), kind: data[at].try_into()? })
        };
        (0..data.len()).map(edge).collect()
    }
}
