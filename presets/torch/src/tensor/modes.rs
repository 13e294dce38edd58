//! Running a closure in another mode of its thread.

use super::failure::placed;
use crate::c10::{NoGradGuard, ScalarType};
use crate::{__layer, Result};

/// Runs `work` without recording operations for autograd, as Python's `with torch.no_grad()` does.
pub fn no_grad<T>(work: impl FnOnce() -> T) -> T {
    let _guard = NoGradGuard::new();
    work()
}

/// Runs `work` in mixed precision, on the CPU and on CUDA, as Python's `with torch.autocast(..)` does.
///
/// `dtype` is `kBFloat16` or `kHalf`. Call `backward` after it.
#[track_caller]
pub fn autocast<T>(dtype: ScalarType, work: impl FnOnce() -> Result<T>) -> Result<T> {
    within(|work| __layer::with_autocast(dtype, work), work)
}

/// Runs `work` in full precision, inside an [`autocast`].
#[track_caller]
pub fn no_autocast<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    within(|work| __layer::with_autocast(None, work), work)
}

/// Has a C++ function, which calls back once, run `work`.
#[track_caller]
pub(crate) fn within<T>(
    scope: impl FnOnce(&mut dyn FnMut()) -> Result<()>,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let (mut work, mut result) = (Some(work), None);
    placed(scope(&mut || result = work.take().map(|work| work())))?;
    result.expect("the scope calls back")
}
