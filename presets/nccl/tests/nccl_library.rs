//! The bindings against the real NCCL. None of this needs a GPU.

#[path = "../../cuda/tests/support/mod.rs"]
mod support;

use std::ffi::CStr;

use pontoon_nccl::{Config, Progress, Result, Status, UniqueId, sys};
use support::message;

#[test]
fn every_function_is_bound_and_resolves() {
    let (functions, symbols) = (support::reported_functions(), support::looked_up_symbols());
    assert!(functions.iter().all(|it| it["status"] == "bound"));
    assert_eq!(functions.len(), symbols.len());
    let absent: Vec<_> =
        symbols.iter().map(|it| &it.1).filter(|it| sys::libraries::nccl.symbol(it).is_err()).collect();
    println!("nccl: {} functions, not exported: {absent:?}", symbols.len());
    let listed: Vec<_> = include_str!("not-exported.txt").lines().collect();
    assert!(absent.iter().all(|name| listed.contains(&name.as_str())), "{absent:?}");
}

#[test]
fn the_library_is_of_the_headers_version() -> Result<()> {
    println!("NCCL {}", sys::NCCL_VERSION_CODE);
    assert_eq!(pontoon_nccl::version()?, sys::NCCL_VERSION_CODE as u32);
    Ok(())
}

#[test]
fn statuses_have_the_vendors_name_and_text() {
    assert_eq!(sys::ncclInProgress.check().unwrap(), Progress::Pending);
    assert!(
        message(sys::ncclInvalidArgument.check()).starts_with("ncclInvalidArgument (4): invalid argument")
    );
}

/// Every other entry takes a `Context`, which cannot be had either.
#[test]
fn without_a_driver_an_id_says_so() {
    if support::is_without_driver("without_a_driver_an_id_says_so") {
        assert!(message(UniqueId::new()).starts_with("no NVIDIA driver was found"));
    }
}

#[test]
fn a_config_starts_unset_and_owns_its_strings() -> Result<()> {
    let original =
        Config::new().blocking(false).max_ctas(8).net_name(&String::from("Socket"))?.comm_name("old")?;
    let config = original.clone().comm_name("new")?;
    drop(original);
    let raw = config.as_raw();
    assert_eq!((raw.size(), raw.magic()), (size_of::<sys::ncclConfig_t>(), 0xcafe_beef));
    assert_eq!((raw.blocking(), raw.maxCTAs(), raw.minCTAs()), (0, 8, i32::MIN));
    // SAFETY: the config keeps both strings.
    let names = unsafe { (CStr::from_ptr(raw.netName()), CStr::from_ptr(raw.commName())) };
    assert_eq!(names, (c"Socket", c"new"));
    assert_eq!(message(config.net_name("a\0")), "the network's name has a NUL at byte 1");
    Ok(())
}
