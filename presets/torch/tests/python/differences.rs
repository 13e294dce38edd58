//! Where libtorch's C++ differs from Python, the preset does what Python does.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pontoon_torch::{Result, Tensor, safetensors};

use crate::python;

fn from_python() -> Result<HashMap<String, Tensor>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    python::run("tests/python/differences.py", file.path(), &[]);
    Ok(safetensors::load(&file)?.into_iter().collect())
}

/// Each operator with each number, on either side, under the name that Python gives it.
macro_rules! formulas {
    ($($sign:tt $number:literal),*) => {[$(
        (concat!($number, stringify!($sign)), (|tensor| $number $sign tensor) as fn(&Tensor) -> Tensor),
        (concat!(stringify!($sign), $number), |tensor| tensor $sign $number),
    )*]};
}

#[test]
fn a_number_on_either_side_gives_pythons_dtype_and_bits() -> Result<()> {
    let saved = from_python()?;
    let described = |tensor: &Tensor| (tensor.scalar_type(), tensor.to_bytes().unwrap());
    let inputs = Vec::from_iter(saved.iter().filter(|(name, _)| !name.contains(' ')));
    assert_eq!(inputs.len(), 10);
    for (dtype, tensor) in inputs {
        for (name, formula) in
            formulas!(+ 3, + 0.3, - 3, - 0.3, * 3, * 0.3, / 3, / 0.3, % 3, % 0.3, & 3, | 3, ^ 3)
        {
            let ours = catch_unwind(AssertUnwindSafe(|| described(&formula(tensor)))).ok();
            assert_eq!(ours, saved.get(&format!("{dtype} {name}")).map(described), "{dtype} {name}");
        }
    }
    Ok(())
}
