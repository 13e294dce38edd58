//! Compiling CUDA C++ while the program runs. It needs no GPU and no driver.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::ptr;

use crate::error::{c_string, narrow};
use crate::status::call;
use crate::{Device, ErrorKind, Result, Status, sys};

/// Source code, and how to compile it.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `compile`"]
pub struct Program {
    source: String,
    name: String,
    headers: Vec<(String, String)>,
    options: Vec<String>,
    name_expressions: Vec<String>,
}

/// What NVRTC made. [`Module::load`](crate::Module::load) loads it.
#[derive(Clone, Debug)]
pub struct Compiled {
    log: String,
    ptx: String,
    cubin: Vec<u8>,
    lto_ir: Vec<u8>,
    lowered_names: BTreeMap<String, String>,
}

impl Program {
    /// A program with no options, which compiles to PTX for NVRTC's default architecture.
    pub fn new(source: impl Into<String>) -> Self {
        let (headers, options, name_expressions) = Default::default();
        Self { source: source.into(), name: "program.cu".into(), headers, options, name_expressions }
    }

    /// Sets the file name that the log shows.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Adds a header that the source can include.
    pub fn header(mut self, name: impl Into<String>, source: impl Into<String>) -> Self {
        self.headers.push((name.into(), source.into()));
        self
    }

    /// Adds one of NVRTC's options, such as `--use_fast_math`.
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.options.push(option.into());
        self
    }

    /// Asks for the mangled name of a kernel such as `scale<float>`, and instantiates it.
    pub fn name_expression(mut self, expression: impl Into<String>) -> Self {
        self.name_expressions.push(expression.into());
        self
    }

    /// Compiles to a cubin for this GPU.
    pub fn compile_for(&self, device: Device) -> Result<Compiled> {
        let (major, minor) = device.compute_capability()?;
        self.clone().option(format!("--gpu-architecture=sm_{major}{minor}")).compile()
    }

    /// Compiles with the options as they are. If NVRTC refuses them or the source, the error has its log.
    pub fn compile(&self) -> Result<Compiled> {
        let program = self.create()?;
        let expressions = c_strings("a name expression", self.name_expressions.iter())?;
        for expression in &expressions {
            // SAFETY: the program is alive, and the expression is a C string.
            unsafe { call!(nvrtcAddNameExpression(program.0, expression.as_ptr())) }?;
        }
        let options = c_strings("an option", self.options.iter())?;
        let count = narrow("the number of options", options.len())?;
        // SAFETY: the array has `count` C strings.
        let status = unsafe { sys::nvrtcCompileProgram(program.0, count, pointers(&options).as_ptr()) };
        let log = text(program.output(sys::nvrtcGetProgramLogSize, sys::nvrtcGetProgramLog)?);
        if status != sys::NVRTC_SUCCESS && !log.is_empty() {
            return Err(ErrorKind::Compile(log).into());
        }
        status.check_call("nvrtcCompileProgram")?;

        let names = self.name_expressions.iter().zip(&expressions);
        Ok(Compiled {
            log,
            ptx: text(program.output(sys::nvrtcGetPTXSize, sys::nvrtcGetPTX)?),
            cubin: program.output(sys::nvrtcGetCUBINSize, sys::nvrtcGetCUBIN)?,
            lto_ir: program.output(sys::nvrtcGetLTOIRSize, sys::nvrtcGetLTOIR)?,
            lowered_names: names
                .map(|(key, it)| Ok((key.clone(), program.lowered_name(it)?)))
                .collect::<Result<_>>()?,
        })
    }

    fn create(&self) -> Result<RawProgram> {
        let (source, name) = (c_string("the source", &*self.source)?, c_string("the name", &*self.name)?);
        let names = c_strings("a header's name", self.headers.iter().map(|(name, _)| name))?;
        let headers = c_strings("a header", self.headers.iter().map(|(_, source)| source))?;
        let (count, mut raw) = (narrow("the number of headers", headers.len())?, ptr::null_mut());
        let (header_array, name_array) = (pointers(&headers), pointers(&names));
        let (header_array, name_array) = (header_array.as_ptr(), name_array.as_ptr());
        // SAFETY: both arrays have `count` C strings, and NVRTC copies all the text.
        unsafe {
            call!(nvrtcCreateProgram(
                &mut raw,
                source.as_ptr(),
                name.as_ptr(),
                count,
                header_array,
                name_array
            ))
        }?;
        Ok(RawProgram(raw))
    }
}

impl Compiled {
    /// The compiler's warnings.
    pub fn log(&self) -> &str {
        &self.log
    }

    /// The PTX, unless the program was compiled with `-dlto`.
    pub fn ptx(&self) -> Option<&str> {
        Some(&*self.ptx).filter(|ptx| !ptx.is_empty())
    }

    /// The machine code, if the options named a real architecture such as `sm_90`.
    pub fn cubin(&self) -> Option<&[u8]> {
        Some(&*self.cubin).filter(|cubin| !cubin.is_empty())
    }

    /// The input for nvJitLink's link-time optimisation, if the program was compiled with `-dlto`.
    pub fn lto_ir(&self) -> Option<&[u8]> {
        Some(&*self.lto_ir).filter(|ir| !ir.is_empty())
    }

    /// The mangled name for an expression that was given to [`Program::name_expression`].
    pub fn lowered_name(&self, expression: &str) -> Option<&str> {
        self.lowered_names.get(expression).map(String::as_str)
    }
}

struct RawProgram(sys::nvrtcProgram);

impl RawProgram {
    /// Reads one output through its pair of functions.
    fn output(
        &self,
        size_of: unsafe fn(sys::nvrtcProgram, *mut usize) -> sys::nvrtcResult,
        read: unsafe fn(sys::nvrtcProgram, *mut c_char) -> sys::nvrtcResult,
    ) -> Result<Vec<u8>> {
        let mut size = 0;
        // SAFETY: the program is alive, and it writes one integer.
        unsafe { size_of(self.0, &mut size) }.check()?;
        let mut bytes = vec![0; size];
        if size > 0 {
            // SAFETY: it writes as many bytes as its partner has just said.
            unsafe { read(self.0, bytes.as_mut_ptr().cast()) }.check()?;
        }
        Ok(bytes)
    }

    fn lowered_name(&self, expression: &CStr) -> Result<String> {
        let mut name = ptr::null();
        // SAFETY: on success it stores a C string, which lives as long as the program.
        unsafe {
            call!(nvrtcGetLoweredName(self.0, expression.as_ptr(), &mut name))?;
            Ok(CStr::from_ptr(name).to_string_lossy().into_owned())
        }
    }
}

impl Drop for RawProgram {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { sys::nvrtcDestroyProgram(&mut self.0) };
    }
}

fn c_strings<'a>(what: &str, texts: impl Iterator<Item = &'a String>) -> Result<Vec<CString>> {
    texts.map(|text| c_string(what, &**text)).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).collect()
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned()
}
