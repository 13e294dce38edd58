//! Elements in and out: copied through slices, or handed over as a [`Pointer`].

use pontoon::{Deallocator, Pointer};

use super::{Element, SendTensor, failure};
use crate::c10::ScalarType;
use crate::{__layer, Result, Tensor, at, c10, torch};

/// Fails unless a tensor of these sizes has exactly `count` elements.
#[track_caller]
fn require_count(sizes: &[i64], count: usize) -> Result<()> {
    let product = sizes.iter().try_fold(1usize, |product, &size| product.checked_mul(size.try_into().ok()?));
    if product == Some(count) {
        return Ok(());
    }
    Err(failure(format!("the sizes {sizes:?} do not fit {count} elements")))
}

impl Tensor {
    /// A one-dimensional CPU tensor with a copy of the elements.
    #[track_caller]
    pub fn from_slice<T: Element>(elements: &[T]) -> Result<Self> {
        Self::from_slice_sizes(elements, &[elements.len() as i64])
    }

    /// A CPU tensor of these sizes with a copy of the elements, in row-major order.
    #[track_caller]
    pub fn from_slice_sizes<T: Element>(elements: &[T], sizes: &[i64]) -> Result<Self> {
        require_count(sizes, elements.len())?;
        // SAFETY: an `Element` has no padding.
        let bytes = unsafe { std::slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) };
        Self::from_bytes(bytes, sizes, T::DTYPE)
    }

    /// A CPU tensor of any dtype with a copy of its elements' bytes, in row-major order.
    #[track_caller]
    pub fn from_bytes(bytes: &[u8], sizes: &[i64], dtype: ScalarType) -> Result<Self> {
        let width = c10::elementSize(dtype)?;
        if !bytes.len().is_multiple_of(width) {
            return Err(failure(format!("{} bytes are no whole number of {dtype} elements", bytes.len())));
        }
        require_count(sizes, bytes.len() / width)?;
        let tensor = at::empty_with(sizes).options(dtype).call()?;
        if !bytes.is_empty() {
            // SAFETY: the tensor is new, dense and on the CPU, and has exactly that many bytes.
            unsafe {
                tensor.mutable_data_ptr()?.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
            };
        }
        Ok(tensor)
    }

    /// A CPU tensor over the pointer's elements, with no copy. The pointer must be their only owner.
    #[track_caller]
    pub fn from_pointer<T: Element>(elements: Pointer<T>, sizes: &[i64]) -> Result<Self> {
        let (Some(1), Some(count)) = (elements.reference_count(), elements.len()) else {
            return Err(failure("the pointer must be the only owner of its memory, and know its length"));
        };
        require_count(sizes, count)?;
        let owner = elements.into_foreign();
        // SAFETY: nothing else can reach the memory, which has the elements that the sizes need. It is
        // released once: by the tensor, or here if no tensor was made.
        unsafe {
            __layer::adopt_memory(owner.data.cast(), sizes, T::DTYPE, owner.context, Some(owner.release))
                .inspect_err(|_| (owner.release)(owner.context))
        }
    }

    /// The elements in row-major order, from any device. The dtype must be `T`'s.
    #[track_caller]
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        let dense = self.dense_of::<T>()?;
        // SAFETY: `dense` holds that many valid `T`s.
        unsafe { dense.copy_out(dense.numel() as usize) }
    }

    /// The bytes of the elements in row-major order, from any device and of any dtype.
    #[track_caller]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let dense = self.dense()?;
        // SAFETY: `dense` holds that many bytes.
        unsafe { dense.copy_out(dense.nbytes()?) }
    }

    /// The elements in row-major order as native memory. The dtype must be `T`'s.
    ///
    /// Nothing is copied if the tensor is contiguous, on the CPU, and the only user of its memory.
    #[track_caller]
    pub fn into_pointer<T: Element>(self) -> Result<Pointer<T>> {
        let dense = self.dense_of::<T>()?;
        drop(self);
        let count = dense.numel() as usize;
        if count == 0 {
            return Pointer::from_slice(&[]);
        }
        let owner = SendTensor::new(dense)?;
        // SAFETY: only the deallocator holds the tensor, whose memory has `count` valid elements.
        unsafe {
            let start = owner.0.mutable_data_ptr()?.cast();
            Pointer::adopt(start, Some(count), Deallocator::closure(move |_| drop(owner)))
        }
    }

    /// The same values, contiguous in the CPU's memory. It is `self` where that already holds.
    #[track_caller]
    fn dense(&self) -> Result<Self> {
        if self.layout()? != torch::kStrided || self.is_nested()? || self.is_quantized()? {
            return Err(failure("only a dense tensor has plain elements; call `to_dense` or `dequantize`"));
        }
        super::no_grad(|| self.cpu()?.resolve_conj()?.resolve_neg()?.contiguous())
    }

    #[track_caller]
    fn dense_of<T: Element>(&self) -> Result<Self> {
        match self.scalar_type() {
            found if found != T::DTYPE => Err(failure(format!("the tensor holds {found}, not {}", T::DTYPE))),
            // libtorch lets such a tensor hold any byte, and Rust's `bool` does not.
            ScalarType::Bool => self.dense()?.view_dtype(torch::kUInt8)?.ne(0),
            _ => self.dense(),
        }
    }

    /// # Safety
    /// The tensor is dense, and its memory holds `count` valid `T`s.
    unsafe fn copy_out<T: Copy>(&self, count: usize) -> Result<Vec<T>> {
        let mut elements = Vec::<T>::new();
        elements.try_reserve_exact(count).map_err(|error| failure(error.to_string()))?;
        if count > 0 {
            // SAFETY: the caller's promise. Bytes are copied, since foreign memory need not be aligned.
            unsafe {
                let start = self.const_data_ptr()?.cast::<u8>();
                if start.is_null() {
                    return Err(failure("the tensor has no memory"));
                }
                start.copy_to_nonoverlapping(elements.as_mut_ptr().cast(), count * size_of::<T>());
                elements.set_len(count);
            }
        }
        Ok(elements)
    }
}
