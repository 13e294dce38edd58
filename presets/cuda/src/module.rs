//! Compiled device code, loaded into a context.

use std::ptr;

use crate::error::{c_string, invalid};
use crate::handle::Handle;
use crate::status::call;
use crate::{Context, Resource, Result, Status, sys};

/// Loaded device code. It is unloaded once no [`Kernel`], graph or running work needs it.
#[derive(Debug)]
pub struct Module {
    raw: Handle<sys::CUmod_st>,
    code: Resource,
}

/// A `__global__` function of a [`Module`].
#[derive(Debug)]
pub struct Kernel {
    raw: Handle<sys::CUfunc_st>,
    pub(crate) code: Resource,
    pub(crate) name: String,
    /// The size of each parameter, unless the driver is too old to tell.
    pub(crate) parameters: Option<Vec<usize>>,
}

impl Module {
    /// Loads what NVRTC compiled: the cubin if there is one, or else the PTX.
    #[cfg(feature = "nvrtc")]
    pub fn load(context: &Context, compiled: &crate::nvrtc::Compiled) -> Result<Self> {
        match (compiled.cubin(), compiled.ptx()) {
            // SAFETY: the bytes are a whole cubin, as NVRTC wrote it.
            (Some(cubin), _) => unsafe { Self::from_image(context, cubin) },
            (None, Some(ptx)) => Self::from_ptx(context, ptx),
            (None, None) => {
                Err(invalid("the program was compiled for link-time optimisation: link it first"))
            }
        }
    }

    /// Has the driver compile PTX text, and loads it.
    pub fn from_ptx(context: &Context, ptx: &str) -> Result<Self> {
        // The driver tells the formats apart by their first bytes, and a binary one states its own length.
        // The space makes sure that it reads this as text.
        let text = c_string("the PTX", ptx)?;
        let image = [b" ", text.as_bytes_with_nul()].concat();
        // SAFETY: the image is terminated text.
        unsafe { Self::from_image(context, &image) }
    }

    /// Loads a cubin or a fatbin, from `nvcc` or nvJitLink.
    ///
    /// # Safety
    /// `image` is whole and well-formed, or is text that ends with a NUL. The driver is not told its length.
    pub unsafe fn from_image(context: &Context, image: &[u8]) -> Result<Self> {
        if image.is_empty() {
            return Err(invalid("the module's image is empty"));
        }
        let (_current, mut raw) = (context.enter()?, ptr::null_mut());
        // SAFETY: the caller vouches for the image, which the driver copies.
        unsafe { call!(cuModuleLoadData(&mut raw, image.as_ptr().cast())) }?;
        let owned = Handle::new(raw);
        // SAFETY: a resource is released once, when nothing is left to run its code.
        let code = Resource::new(context, move || _ = unsafe { sys::cuModuleUnload(owned.get()) });
        Ok(Self { raw: Handle::new(raw), code })
    }

    /// Finds a kernel. Unless it is `extern "C"`, the name is the mangled one.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let (symbol, mut raw) = (c_string("the kernel's name", name)?, ptr::null_mut());
        let _current = self.code.context().enter()?;
        // SAFETY: the module is loaded, the name is a C string, and it writes one handle.
        match unsafe { sys::cuModuleGetFunction(&mut raw, self.as_raw(), symbol.as_ptr()) } {
            sys::CUDA_ERROR_NOT_FOUND => {
                return Err(invalid(format!("the module has no kernel `{name}`; is it `extern \"C\"`?")));
            }
            status => status.check_call("cuModuleGetFunction")?,
        };
        let mut kernel = Kernel {
            raw: Handle::new(raw),
            code: self.code.clone(),
            name: name.to_owned(),
            parameters: None,
        };
        kernel.parameters = kernel.parameter_sizes()?;
        Ok(kernel)
    }

    /// The driver's handle.
    pub fn as_raw(&self) -> sys::CUmodule {
        self.raw.get()
    }
}

impl Kernel {
    /// One of the `CU_FUNC_ATTRIBUTE_*` figures.
    pub fn attribute(&self, attribute: sys::CUfunction_attribute) -> Result<i32> {
        let (_current, mut value) = (self.code.context().enter()?, 0);
        // SAFETY: the kernel is loaded, and it writes one integer.
        unsafe { call!(cuFuncGetAttribute(&mut value, attribute, self.as_raw())) }?;
        Ok(value)
    }

    /// Sets one of them, such as the limit on dynamic shared memory.
    pub fn set_attribute(&self, attribute: sys::CUfunction_attribute, value: i32) -> Result<()> {
        let _current = self.code.context().enter()?;
        // SAFETY: the kernel is loaded, and the driver refuses what cannot be set.
        unsafe { call!(cuFuncSetAttribute(self.as_raw(), attribute, value)) }
    }

    /// The driver's handle.
    pub fn as_raw(&self) -> sys::CUfunction {
        self.raw.get()
    }

    fn parameter_sizes(&self) -> Result<Option<Vec<usize>>> {
        let mut sizes = Vec::new();
        loop {
            let (mut offset, mut size) = (0, 0);
            // SAFETY: the kernel is loaded, and it writes two integers.
            match unsafe { sys::cuFuncGetParamInfo(self.as_raw(), sizes.len(), &mut offset, &mut size) } {
                // That is how the driver says that there are no more.
                sys::CUDA_ERROR_INVALID_VALUE => return Ok(Some(sizes)),
                sys::CUDA_ERROR_NOT_SUPPORTED => return Ok(None),
                status => status.check_call("cuFuncGetParamInfo")?,
            };
            sizes.push(size);
        }
    }
}

impl AsRef<Resource> for Module {
    fn as_ref(&self) -> &Resource {
        &self.code
    }
}

impl AsRef<Resource> for Kernel {
    fn as_ref(&self) -> &Resource {
        &self.code
    }
}
