//! A builder over `ncclConfig_t`.

use std::ffi::{CStr, CString};
use std::sync::Arc;

use crate::Result;
use crate::status::{invalid, require};
use crate::sys::ncclConfig_t;

/// `NCCL_CONFIG_UNDEF_INT`
const UNSET: i32 = i32::MIN;

/// NCCL's own maximum.
const MOST_CTAS: i32 = 64;

/// The settings of a communicator. NCCL chooses whatever is not set, and checks the rest when it is used.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Config {
    raw: ncclConfig_t,
    /// What `raw` points at. Clones share the strings, so the pointers stay right.
    net_name: Option<Arc<CStr>>,
    comm_name: Option<Arc<CStr>>,
}

// SAFETY: the only pointers in `raw` are to the strings, which are shared and never changed.
unsafe impl Send for Config {}
// SAFETY: as above.
unsafe impl Sync for Config {}

macro_rules! setters {
    ($($(#[$attribute:meta])* $name:ident($type:ty) => $field:ident,)*) => {$(
        $(#[$attribute])*
        pub fn $name(mut self, value: $type) -> Self {
            self.raw.$field = value.into();
            self
        }
    )*};
}

impl Config {
    /// `NCCL_CONFIG_INITIALIZER`.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// With `false`, making the communicator returns at once, and any wait for it can be aborted.
        blocking(bool) => blocking,
        /// The size of the kernels' thread block clusters, from 0 to 8.
        cga_cluster_size(u16) => cgaClusterSize,
        /// The most thread blocks that a kernel uses.
        max_ctas(u16) => maxCTAs,
        /// Whether communicators that are split from this one share its resources. An abort of one then ends all.
        split_share(bool) => splitShare,
        /// The network's traffic class.
        traffic_class(u16) => trafficClass,
        /// Whether to use collectives in the network's switches.
        collnet_enable(bool) => collnetEnable,
        /// `NCCL_CTA_POLICY_*` flags.
        cta_policy(i32) => CTAPolicy,
        /// Whether communicators that are shrunk from this one share its resources.
        shrink_share(bool) => shrinkShare,
        /// The number of thread blocks for NVLink SHARP.
        nvls_ctas(u16) => nvlsCTAs,
        /// The number of channels to each peer across the network. From NCCL 2.28.
        #[cfg(nccl_2_28)]
        channels_per_net_peer(u16) => nChannelsPerNetPeer,
        /// Whether to schedule kernels for NVLink's sake. From NCCL 2.28.
        #[cfg(nccl_2_28)]
        nvlink_centric_sched(bool) => nvlinkCentricSched,
    }

    /// The fewest thread blocks that a kernel uses.
    pub fn min_ctas(mut self, value: u16) -> Self {
        self.raw.minCTAs = value.into();
        // NCCL compares it with the maximum even if that is not set.
        if self.raw.maxCTAs == UNSET {
            self.raw.maxCTAs = MOST_CTAS.max(value.into());
        }
        self
    }

    /// The network to use, such as `IB` or `Socket`.
    pub fn net_name(mut self, name: &str) -> Result<Self> {
        self.raw.set_netName(self.net_name.insert(shared("the network's name", name)?).as_ptr());
        Ok(self)
    }

    /// The communicator's name in logs and profiles.
    pub fn comm_name(mut self, name: &str) -> Result<Self> {
        self.raw.set_commName(self.comm_name.insert(shared("the communicator's name", name)?).as_ptr());
        Ok(self)
    }

    /// NCCL's form of it. The strings that it points at live as long as this or any clone of it.
    pub fn as_raw(&self) -> &ncclConfig_t {
        &self.raw
    }

    /// A split that NCCL refuses for its settings leaves the parent pointing at freed memory.
    pub(crate) fn checked(&self) -> Result<ncclConfig_t> {
        let ncclConfig_t { minCTAs: least, maxCTAs: most, .. } = self.raw;
        require!(least != 0 && most != 0, "a kernel needs at least one thread block");
        require!(least <= most, "`min_ctas` is {least}, which is more than `max_ctas`, {most}");
        Ok(self.raw)
    }

    pub(crate) fn is_blocking(&self) -> bool {
        self.raw.blocking != 0
    }

    pub(crate) fn shares_with_splits(&self) -> bool {
        self.raw.splitShare == 1
            || std::env::var("NCCL_COMM_SPLIT_SHARE_RESOURCES").is_ok_and(|value| value == "1")
    }
}

fn shared(what: &str, text: &str) -> Result<Arc<CStr>> {
    let text = CString::new(text)
        .map_err(|it| invalid(format!("{what} has a NUL at byte {}", it.nul_position())))?;
    Ok(text.into())
}
