//! Turns the libraries' statuses into errors.

use std::ffi::{CStr, c_char};
use std::{fmt, ptr};

use crate::sys::{self, libraries};
use crate::{ErrorKind, Result};

/// How far work that has not failed has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Progress {
    /// It has finished.
    Done,
    /// It is still running: "not ready", or `ncclInProgress`.
    Pending,
}

/// What a function of `sys` returns.
pub trait Status: Copy {
    /// Gives an error with the vendor's name and text, unless this is success or "not finished yet".
    ///
    /// If the library itself is missing, the error says so and lists the places searched.
    fn check(self) -> Result<Progress>;

    /// The same, with the name of the function that returned the status in the error.
    fn check_call(self, function: &'static str) -> Result<Progress> {
        self.check().map_err(|error| match error.status() {
            Some(status) => {
                ErrorKind::Status(StatusError { function: Some(function), ..status.clone() }).into()
            }
            None => error,
        })
    }
}

/// A status that means failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatusError {
    code: i64,
    name: String,
    text: Option<String>,
    function: Option<&'static str>,
}

impl StatusError {
    /// Describes a status, for an implementation of [`Status`].
    pub fn new(code: i64, name: String, text: Option<String>) -> Self {
        Self { code, name, text, function: None }
    }

    /// Its number.
    pub fn code(&self) -> i64 {
        self.code
    }

    /// Its name in the vendor's header, such as `CUDA_ERROR_OUT_OF_MEMORY`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The library's description. cuFFT, cuRAND, cuSOLVER and nvJitLink give none.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// The function that returned it, if that is known.
    pub fn function(&self) -> Option<&'static str> {
        self.function
    }
}

impl fmt::Display for StatusError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(function) = self.function {
            write!(f, "{function} failed with ")?;
        }
        write!(f, "{} ({})", self.name, self.code)?;
        self.text.iter().try_for_each(|text| write!(f, ": {text}"))
    }
}

impl std::error::Error for StatusError {}

/// Calls a function of `sys`, and checks its status.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::Status::check_call($crate::sys::$function($($argument),*), stringify!($function)).map(drop)
    };
}
pub(crate) use call;

/// The error for a status. The `Debug` of a generated enum is the name of its enumerator.
///
/// # Safety
/// `text` is null or a C string.
unsafe fn failure(status: impl fmt::Debug, code: i64, text: *const c_char) -> Result<Progress> {
    // SAFETY: the caller's promise.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().trim().to_owned());
    Err(ErrorKind::Status(StatusError::new(code, format!("{status:?}"), text)).into())
}

impl Status for sys::CUresult {
    fn check(self) -> Result<Progress> {
        match self {
            sys::CUDA_SUCCESS => return Ok(Progress::Done),
            sys::CUDA_ERROR_NOT_READY => return Ok(Progress::Pending),
            _ => {}
        }
        let file = libraries::driver.path().map_err(|error| ErrorKind::NoDriver(error.to_string()))?;
        if self == sys::CUDA_ERROR_STUB_LIBRARY {
            return Err(ErrorKind::NoDriver(format!("{} is only a link stub", file.display())).into());
        }
        let mut text = ptr::null();
        // SAFETY: the driver stores a static string, or null for a status that it does not know.
        unsafe {
            sys::cuGetErrorString(self, &mut text);
            failure(self, self.0.into(), text)
        }
    }
}

/// Implements [`Status`] for a library's enum. `$text` gives a static string, or null.
macro_rules! status {
    ($type:ident in $library:ident: $done:ident $(| $pending:ident)?, $text:expr) => {
        impl Status for sys::$type {
            fn check(self) -> Result<Progress> {
                match self {
                    sys::$done => return Ok(Progress::Done),
                    $(sys::$pending => return Ok(Progress::Pending),)?
                    _ => libraries::$library.load()?,
                }
                let text: unsafe fn(Self) -> *const c_char = $text;
                // SAFETY: each library's function takes any status, and its library is loaded.
                unsafe { failure(self, self.0.into(), text(self)) }
            }
        }
    };
}

status!(cudaError_t in runtime: cudaSuccess | cudaErrorNotReady, sys::cudaGetErrorString);
#[cfg(feature = "cublas")]
status!(cublasStatus_t in cublas: CUBLAS_STATUS_SUCCESS, sys::cublasGetStatusString);
#[cfg(feature = "cudnn")]
status!(cudnnStatus_t in cudnn: CUDNN_STATUS_SUCCESS, sys::cudnnGetErrorString);
#[cfg(feature = "cufft")]
status!(cufftResult in cufft: CUFFT_SUCCESS, |_| ptr::null());
#[cfg(feature = "cufile")]
status!(CUfileOpError in cufile: CU_FILE_SUCCESS, sys::cufileop_status_error);
#[cfg(feature = "cupti")]
status!(CUptiResult in cupti: CUPTI_SUCCESS | CUPTI_ERROR_NOT_READY, cupti_text);
#[cfg(feature = "curand")]
status!(curandStatus_t in curand: CURAND_STATUS_SUCCESS, |_| ptr::null());
#[cfg(feature = "cusolver")]
status!(cusolverStatus_t in cusolver: CUSOLVER_STATUS_SUCCESS, |_| ptr::null());
#[cfg(feature = "cusparse")]
status!(cusparseStatus_t in cusparse: CUSPARSE_STATUS_SUCCESS, sys::cusparseGetErrorString);
#[cfg(feature = "cutensor")]
status!(cutensorStatus_t in cutensor: CUTENSOR_STATUS_SUCCESS, sys::cutensorGetErrorString);
#[cfg(feature = "nvcomp")]
status!(nvcompStatus_t in nvcomp: nvcompSuccess, |_| ptr::null());
#[cfg(feature = "nvfatbin")]
status!(nvFatbinResult in nvfatbin: NVFATBIN_SUCCESS, sys::nvFatbinGetErrorString);
#[cfg(feature = "nvjpeg")]
status!(nvjpegStatus_t in nvjpeg: NVJPEG_STATUS_SUCCESS, |_| ptr::null());
#[cfg(feature = "nvml")]
status!(nvmlReturn_t in nvml: NVML_SUCCESS | NVML_ERROR_NOT_READY, sys::nvmlErrorString);
#[cfg(feature = "nvjitlink")]
status!(nvJitLinkResult in nvjitlink: NVJITLINK_SUCCESS, |_| ptr::null());
#[cfg(feature = "nvrtc")]
status!(nvrtcResult in nvrtc: NVRTC_SUCCESS, sys::nvrtcGetErrorString);

/// A positive status is a warning: the work is done.
#[cfg(feature = "npp")]
impl Status for sys::NppStatus {
    fn check(self) -> Result<Progress> {
        if self.0 >= 0 {
            return Ok(Progress::Done);
        }
        libraries::nppc.load()?;
        // SAFETY: null stands for no text.
        unsafe { failure(self, self.0.into(), ptr::null()) }
    }
}

#[cfg(feature = "cupti")]
fn cupti_text(status: sys::CUptiResult) -> *const c_char {
    let mut text = ptr::null();
    // SAFETY: CUPTI stores one pointer, or nothing for a status that it does not know.
    unsafe { sys::cuptiGetErrorMessage(status, &mut text) };
    text
}

#[cfg(feature = "cufile")]
impl Status for sys::CUfileError_t {
    fn check(self) -> Result<Progress> {
        // The second member means something only with this first one.
        if self.err == sys::CU_FILE_CUDA_DRIVER_ERROR {
            self.cu_err.check()?;
        }
        self.err.check()
    }
}
