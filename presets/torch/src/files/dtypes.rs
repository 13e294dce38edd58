//! What Python calls each dtype.

use crate::__layer;
use crate::c10::ScalarType;

/// Those that have a class of storage, such as `torch.FloatStorage`, which older versions of Python's torch need.
pub const WITH_STORAGE: [ScalarType; 12] = {
    [
        ScalarType::Bool,
        ScalarType::Byte,
        ScalarType::Char,
        ScalarType::Short,
        ScalarType::Int,
        ScalarType::Long,
        ScalarType::Half,
        ScalarType::BFloat16,
        ScalarType::Float,
        ScalarType::Double,
        ScalarType::ComplexFloat,
        ScalarType::ComplexDouble,
    ]
};

/// The dtype that is `torch.NAME`.
pub fn named(name: &str) -> Option<ScalarType> {
    let mut all = (0..i8::MAX).filter_map(ScalarType::from_raw);
    all.find(|&dtype| __layer::name_of(dtype).is_ok_and(|own| own == name))
}

/// The dtype of the elements of `torch.NAME`, or bytes for a storage that has no type.
pub fn of_storage(name: &str) -> Option<ScalarType> {
    let stem = name.strip_suffix("Storage")?;
    WITH_STORAGE
        .into_iter()
        .find(|dtype| dtype.to_string() == stem)
        .or((stem == "Untyped").then_some(ScalarType::Byte))
}
