//! Python's plain values.

use std::path::Path;

use super::{Problem, about, archive, plainly, replace_file, writer};
use crate::tensor::failure;
use crate::tensor::failure::placed;
use crate::{Error, Result, Tensor};

/// What a checkpoint holds, and what an [operator](crate::Operator) takes.
///
/// ```
/// # use pontoon_torch::{Value, torch};
/// # let folder = tempfile::tempdir().unwrap(); let path = folder.path().join("run.pt");
/// Value::from_iter([("epoch", Value::from(3)), ("best", torch::ones(&[2])?.into())]).write(&path)?;
/// assert_eq!(Value::read(&path)?.get("epoch")?.int()?, 3);
/// # Ok::<(), pontoon_torch::Error>(())
/// ```
#[derive(Debug)]
#[allow(missing_docs, reason = "the names are Python's")]
#[non_exhaustive]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// Also a dtype or a device, by its name.
    Text(String),
    Tensor(Tensor),
    /// Also a set.
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Dict(Vec<(Value, Value)>),
    /// Anything that Python would have to run code to make, by the name of its class or function.
    Object(String),
}

impl Value {
    /// Reads what `torch.save` wrote, with every tensor in the CPU's memory. It runs no code from the file.
    #[track_caller]
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        placed(archive::read(path).map_err(|problem| about(path, plainly(&*problem))))
    }

    /// Writes it for Python's `torch.load`. An existing file is replaced only once the new one is whole.
    #[track_caller]
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        placed(replace_file(path, |draft| {
            writer::write(draft, self).map_err(|problem| about(path, plainly(&*problem)))
        }))
    }

    /// The value of a key, if this is a dict that has it.
    #[track_caller]
    pub fn get(&self, key: &str) -> Result<&Self> {
        let Self::Dict(entries) = self else { return Err(self.is_no("dict")) };
        if let Some((_, value)) = entries.iter().find(|(own, _)| matches!(own, Self::Text(own) if own == key))
        {
            return Ok(value);
        }
        let keys = Vec::from_iter(entries.iter().take(12).map(|(key, _)| key.as_name()));
        Err(failure(format!("there is no `{key}` among {keys:?}")))
    }

    /// Every tensor inside it, with the keys that lead there joined by dots. It fails if it holds an [`Object`](Self::Object).
    #[track_caller]
    pub fn state_dict(&self) -> Result<Vec<(String, Tensor)>> {
        placed(self.named_tensors().map_err(|problem| failure(problem.to_string())))
    }

    pub(super) fn named_tensors(&self) -> Result<Vec<(String, Tensor)>, Problem> {
        let mut found = Vec::new();
        self.gather(&mut Vec::new(), &mut found).map(|()| found)
    }

    fn gather(&self, path: &mut Vec<String>, found: &mut Vec<(String, Tensor)>) -> Result<(), Problem> {
        let inner: Vec<(String, &Self)> = match self {
            Self::Dict(entries) => entries.iter().map(|(key, value)| (key.as_name(), value)).collect(),
            Self::List(items) | Self::Tuple(items) => {
                items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect()
            }
            Self::Object(class) if path.is_empty() => {
                return Err(format!(
                    "it holds a `{class}`, which only Python can make; save its `state_dict()`"
                )
                .into());
            }
            Self::Object(class) => {
                return Err(format!(
                    "`{}` is a `{class}`, which only Python can make; `Value::read` gives the rest",
                    path.join(".")
                )
                .into());
            }
            Self::Tensor(tensor) => {
                found.push((path.join("."), tensor.share()));
                Vec::new()
            }
            _ => Vec::new(),
        };
        for (name, value) in inner {
            path.push(name);
            value.gather(path, found)?;
            path.pop();
        }
        Ok(())
    }

    #[cfg(feature = "optim")]
    pub(crate) fn count(&self) -> Result<u64> {
        self.int()?.try_into().map_err(|_| failure("a count is negative"))
    }

    fn as_name(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Int(number) => number.to_string(),
            other => format!("{other:?}"),
        }
    }

    #[track_caller]
    fn is_no(&self, wanted: &str) -> Error {
        let own = match self {
            Self::None => "None",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Text(_) => "str",
            Self::Tensor(_) => "Tensor",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Dict(_) => "dict",
            Self::Object(class) => class,
        };
        failure(format!("the value is a `{own}`, and no `{wanted}`"))
    }
}

macro_rules! contents {
    ($($method:ident -> $ty:ty, $python:literal: $($case:pat => $value:expr),*;)*) => {
        impl Value {$(
            #[doc = concat!("What it holds, if it can stand for a `", $python, "`.")]
            #[track_caller]
            pub fn $method(&self) -> Result<$ty> {
                match self {
                    $($case => Ok($value),)*
                    _ => Err(self.is_no($python)),
                }
            }
        )*}
    };
}

contents! {
    bool -> bool, "bool": Self::Bool(flag) => *flag;
    int -> i64, "int": Self::Int(number) => *number;
    float -> f64, "float": Self::Float(number) => *number, Self::Int(number) => *number as f64;
    text -> &str, "str": Self::Text(text) => text;
    tensor -> &Tensor, "Tensor": Self::Tensor(tensor) => tensor;
    items -> &[Self], "list": Self::List(items) | Self::Tuple(items) => items;
}

macro_rules! conversions {
    ($($source:ty, |$given:ident| $value:expr;)*) => {$(
        impl From<$source> for Value {
            fn from($given: $source) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    bool, |flag| Self::Bool(flag);
    i64, |number| Self::Int(number);
    f64, |number| Self::Float(number);
    &str, |text| Self::Text(text.to_owned());
    String, |text| Self::Text(text);
    Tensor, |tensor| Self::Tensor(tensor);
    &Tensor, |tensor| Self::Tensor(tensor.share());
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// A dict.
impl<K: Into<Self>, V: Into<Self>> FromIterator<(K, V)> for Value {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self::Dict(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}
