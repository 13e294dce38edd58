//! Compiles and controls the recording stand-in for the driver, in `tests/stand_in`.

use std::ffi::{CStr, CString, c_char};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use pontoon_cuda::{Context, Device, Result, Stream};
use pontoon_host::Installation;

use super::{c_compiler, in_presets, installation, output};

static DRIVER: LazyLock<Library> = LazyLock::new(|| {
    let sources =
        ["recorder", "driver", "graphs", "arrays"].map(|name| format!("cuda/tests/stand_in/{name}.c"));
    load("libcuda.so.1", &sources, &[installation("cuda", "cuda")])
});

/// Builds a library and loads it. The bindings then take it, as they take any copy that is loaded already.
pub fn load(name: &str, sources: &[String], installations: &[Installation]) -> Library {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut command = c_compiler(installations);
    command.args([
        "-shared",
        "-fPIC",
        "-Werror=implicit-function-declaration",
        &format!("-Wl,-soname,{name}"),
    ]);
    command.arg("-I").arg(in_presets("cuda/tests/stand_in")).args(sources.iter().map(|it| in_presets(it)));
    output(command.arg("-o").arg(folder.path().join(name)));
    // SAFETY: the stand-ins have no initialisers.
    unsafe { Library::open(Some(folder.path().join(name)), RTLD_NOW | RTLD_GLOBAL) }.unwrap()
}

/// One test's turn with the stand-in. At its end there must be no violation, and nothing left alive.
pub struct StandIn {
    _turn: MutexGuard<'static, ()>,
    lines_seen: usize,
    may_leak: bool,
}

/// Calls one of the stand-in's functions for tests. Each takes at most one integer or pointer.
fn control<A, R>(name: &str, argument: A) -> R {
    // SAFETY: the callers in this file give each function its own types. C ignores a surplus argument.
    unsafe { DRIVER.get::<unsafe extern "C" fn(A) -> R>(name.as_bytes()).unwrap()(argument) }
}

fn lines(name: &str) -> Vec<String> {
    // SAFETY: the stand-in gives a static C string, and no test reads it while another thread makes calls.
    let text = unsafe { CStr::from_ptr(control::<_, *const c_char>(name, 0)) };
    text.to_str().unwrap().lines().map(String::from).collect()
}

impl StandIn {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        control::<_, ()>("stand_in_reset", 0);
        control::<_, ()>("stand_in_reset_driver", 0);
        Self { _turn: turn, lines_seen: 0, may_leak: false }
    }

    /// The calls since the last look, without those that only switch contexts, make events or poll NCCL.
    pub fn calls(&mut self) -> Vec<String> {
        let noise = ["cuCtxPush", "cuCtxPop", "cuEventCreate", "cuEventDestroy", "ncclCommGetAsyncError"];
        self.all_calls().into_iter().filter(|line| !noise.iter().any(|it| line.starts_with(it))).collect()
    }

    /// The calls since the last look that start with one of these.
    pub fn calls_to(&mut self, starts: &[&str]) -> Vec<String> {
        self.calls().into_iter().filter(|line| starts.iter().any(|it| line.starts_with(it))).collect()
    }

    /// Every call since the last look.
    pub fn all_calls(&mut self) -> Vec<String> {
        let new = lines("stand_in_calls").split_off(self.lines_seen);
        self.lines_seen += new.len();
        new
    }

    pub fn is_live(&self, name: &str) -> bool {
        lines("stand_in_live").iter().any(|live| live == name)
    }

    /// What has gone wrong so far. Looking excuses it, by starting afresh.
    pub fn into_violations(self) -> Vec<String> {
        let violations = lines("stand_in_violations");
        control::<_, ()>("stand_in_reset", 0);
        violations
    }

    pub fn fail_next(&self, function: &str) {
        let name = CString::new(function).unwrap();
        control("stand_in_fail_next", name.as_ptr())
    }

    /// While slow, work is never done until the host waits for it.
    pub fn set_slow(&self, is_slow: bool) {
        control("stand_in_set_slow", i32::from(is_slow))
    }

    pub fn allow_leaks(&mut self) {
        self.may_leak = true;
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let log = lines("stand_in_calls").join("\n");
            assert_eq!(lines("stand_in_violations"), [""; 0], "after:\n{log}");
            assert_eq!(
                control::<_, i32>("stand_in_current_depth", 0),
                0,
                "a context is still current:\n{log}"
            );
            let live = lines("stand_in_live");
            assert!(self.may_leak || live.is_empty(), "{live:?} leaked after:\n{log}");
        }
    }
}

pub fn gpu(ordinal: usize) -> Result<(Context, Stream)> {
    let context = Context::new(Device::new(ordinal)?)?;
    let stream = Stream::new(&context)?;
    Ok((context, stream))
}

/// Runs `scenario` once for each call that it makes, and fails that call.
///
/// The failure must be reported unless it is in a drop, and nothing may be freed early. A leak is allowed
/// only when it hides whether the work has ended.
pub fn fail_each_call(scenario: impl Fn() -> Result<()>) {
    let mut stand_in = StandIn::new();
    scenario().unwrap();
    let count = stand_in.all_calls().len();
    drop(stand_in);

    let in_drops = [
        "Destroy",
        "Free",
        "Release",
        "Unload",
        "Abort",
        "cuCtxP",
        "cuEventSync",
        "cuEventQuery",
        "AsyncError",
    ];
    let mut reported = 0;
    for number in 0..count {
        let mut stand_in = StandIn::new();
        control::<_, ()>("stand_in_fail_call", number as i32);
        let outcome = scenario();
        let failed = stand_in.all_calls().swap_remove(number);
        assert!(failed.ends_with("FAILS"), "{failed}");
        match outcome {
            Ok(()) => assert!(in_drops.iter().any(|it| failed.contains(it)), "`{failed}` was not reported"),
            Err(error) => {
                assert!(error.to_string().contains("told to fail"), "`{failed}` gave: {error}");
                reported += 1;
            }
        }
        if ["cuEventRecord", "cuEventSynchronize", "cuCtxPush", "ncclCommGetAsyncError"]
            .iter()
            .any(|it| failed.starts_with(it))
        {
            stand_in.allow_leaks();
        }
    }
    assert!(reported > count / 4, "only {reported} of {count} failures were reported");
}
