//! The conversions that C++ has as templates.

use pontoon::{Complex, Held, IntoRef};

use crate::c10::{Device, DeviceType, Scalar, TensorOptions};
use crate::{__layer, Result, Tensor, at, c10};

impl From<Device> for TensorOptions {
    fn from(device: Device) -> Self {
        Self::new().with_device(Some(device))
    }
}

impl From<DeviceType> for TensorOptions {
    fn from(device: DeviceType) -> Self {
        Device::from(device).into()
    }
}

impl From<bool> for Scalar {
    fn from(value: bool) -> Self {
        __layer::scalar_of(value)
    }
}

impl From<Complex<f64>> for Scalar {
    fn from(Complex { re, im }: Complex<f64>) -> Self {
        c10::complex_double::new_re_with(re).im(im).call().into()
    }
}

impl<'a> IntoRef<'a, Scalar> for bool {
    fn into_ref(self) -> Held<'a, Scalar> {
        Held::Made(self.into())
    }
}

impl<'a> IntoRef<'a, Scalar> for Complex<f64> {
    fn into_ref(self) -> Held<'a, Scalar> {
        Held::Made(self.into())
    }
}

impl From<&Tensor> for TensorOptions {
    /// Its dtype and its device.
    fn from(tensor: &Tensor) -> Self {
        Self::from(tensor.scalar_type()).with_device(tensor.device().ok())
    }
}

impl Tensor {
    /// The tensor with a dtype, on a device, or with both of another tensor's. It is itself if nothing differs.
    #[track_caller]
    pub fn to(&self, options: impl Into<TensorOptions>) -> Result<Self> {
        self.to_with().options(options).call()
    }

    /// The same with more to say, as in `to_with().dtype(kHalf).non_blocking(true).call()`.
    pub fn to_with(&self) -> at::Tensor_to_options_Builder<'_> {
        self.to_options_with()
    }

    /// The tensor on a device: itself if it is there already, and otherwise a copy.
    #[track_caller]
    pub fn to_device(&self, device: impl Into<Device>) -> Result<Self> {
        self.to(device.into())
    }
}

impl at::Generator {
    /// A generator of its own for a device, as Python's `torch.Generator(device).manual_seed(seed)`.
    #[track_caller]
    pub fn seeded(device: impl Into<Device>, seed: u64) -> Result<Self> {
        __layer::make_generator(device.into(), seed)
    }
}
