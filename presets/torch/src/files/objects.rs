//! The values that a pickle of `torch.save` describes.

use std::collections::HashMap;

use super::pickle::{Id, Node, Pickle};
use super::{Problem, Value, dtypes};
use crate::Tensor;
use crate::c10::{self, ScalarType};

const MOST_DEPTH: usize = 64;

/// The bytes of each storage, by its key.
pub type Storages = HashMap<String, Tensor>;

/// What a pickle says of a storage. Its device is left aside.
pub struct Storage<'p> {
    pub key: &'p str,
    dtype: ScalarType,
    pub count: i64,
    pub bytes: i64,
}

impl<'p> Storage<'p> {
    pub fn of(pickle: &'p Pickle, id: Id) -> Result<Self, Problem> {
        let parts = Vec::from_iter(pickle.items(id).iter().take(6).map(|&part| &pickle.nodes[part]));
        let [_, Node::Global(class), Node::Text(key), _, &Node::Int(count @ 0..), ref view @ ..] = parts[..]
        else {
            return Err("it holds a whole object, such as a model; save its `state_dict()`".into());
        };
        let dtype = class
            .rsplit('.')
            .next()
            .and_then(dtypes::of_storage)
            .filter(|_| matches!(view, [] | [Node::None]));
        let dtype = dtype.ok_or_else(|| format!("it holds a `{class}`, which is not supported"))?;
        let bytes = count.checked_mul(c10::elementSize(dtype)? as i64).ok_or("a storage is too long")?;
        Ok(Self { key, dtype, count, bytes })
    }
}

pub fn value_of(pickle: &Pickle, storages: &Storages) -> Result<Value, Problem> {
    let budget = 1_000_000 + 4 * pickle.length as usize;
    Builder { pickle, storages, tensors: HashMap::new(), budget }.value(pickle.root, 0)
}

struct Builder<'p> {
    pickle: &'p Pickle,
    storages: &'p Storages,
    /// So that a tensor which stands twice is one.
    tensors: HashMap<Id, Tensor>,
    /// How many more values it may make. A few bytes can name one list any number of times.
    budget: usize,
}

impl Builder<'_> {
    fn value(&mut self, id: Id, depth: usize) -> Result<Value, Problem> {
        let pickle = self.pickle;
        let node = &pickle.nodes[id];
        let cost = if let Node::Text(text) | Node::Global(text) = node { 1 + text.len() / 16 } else { 1 };
        self.budget = self.budget.checked_sub(cost).ok_or("it repeats its own parts too often")?;
        if depth > MOST_DEPTH {
            return Err(format!("it contains itself, or is nested more than {MOST_DEPTH} deep").into());
        }
        let mut all =
            |ids: &[Id]| ids.iter().map(|&id| self.value(id, depth + 1)).collect::<Result<Vec<_>, _>>();
        Ok(match node {
            Node::None => Value::None,
            Node::Bool(flag) => Value::Bool(*flag),
            Node::Int(number) => Value::Int(*number),
            Node::Float(number) => Value::Float(*number),
            Node::Text(text) => Value::Text(text.clone()),
            Node::Tuple(items) => Value::Tuple(all(items)?),
            Node::List(items) => Value::List(all(items)?),
            Node::Dict(items) => {
                let mut items = all(items)?.into_iter();
                Value::Dict(std::iter::from_fn(|| items.next().zip(items.next())).collect())
            }
            Node::Global(name) if name.strip_prefix("torch.").and_then(dtypes::named).is_some() => {
                Value::Text(name.clone())
            }
            Node::Global(name) => Value::Object(name.clone()),
            Node::Other(name) => Value::Object((*name).to_owned()),
            Node::Persistent(_) => Value::Object("torch.Storage".to_owned()),
            Node::Call(callable, arguments) => {
                self.call(id, *callable, pickle.items(*arguments), depth + 1)?
            }
        })
    }

    fn call(&mut self, id: Id, callable: Id, arguments: &[Id], depth: usize) -> Result<Value, Problem> {
        let pickle = self.pickle;
        let Node::Global(name) = &pickle.nodes[callable] else {
            return Ok(Value::Object("object".to_owned()));
        };
        Ok(match (name.strip_prefix("torch._utils._rebuild_").unwrap_or(name), arguments) {
            ("tensor" | "tensor_v2", _) => Value::Tensor(self.tensor(id, arguments, false, depth)?),
            ("tensor_v3", _) => Value::Tensor(self.tensor(id, arguments, true, depth)?),
            ("parameter" | "parameter_with_state", &[data, requires_grad, ..]) => {
                let value = self.value(data, depth)?;
                if let (Value::Tensor(tensor), Node::Bool(true)) = (&value, &pickle.nodes[requires_grad]) {
                    tensor.requires_grad_()?;
                }
                value
            }
            // A tensor with attributes.
            ("torch._tensor._rebuild_from_type_v2", &[maker, _, given, _]) if depth <= MOST_DEPTH => {
                self.call(id, maker, pickle.items(given), depth + 1)?
            }
            ("torch.Size" | "collections.Counter" | "builtins.set" | "__builtin__.set", &[contents]) => {
                self.value(contents, depth)?
            }
            // Python 2 gives it a list of pairs.
            ("collections.OrderedDict", &[pairs]) => {
                let pair = |&pair: &Id| match *pickle.items(pair) {
                    [key, value] => Ok((self.value(key, depth)?, self.value(value, depth)?)),
                    _ => Err(Problem::from("its pickle is damaged")),
                };
                Value::Dict(pickle.items(pairs).iter().map(pair).collect::<Result<_, _>>()?)
            }
            ("torch.device", &[kind]) => self.value(kind, depth)?,
            ("torch.device", &[kind, index]) => Value::Text(format!(
                "{}:{}",
                self.value(kind, depth)?.text()?,
                self.value(index, depth)?.int()?
            )),
            _ => self.value(callable, depth)?,
        })
    }

    fn tensor(
        &mut self,
        id: Id,
        arguments: &[Id],
        names_dtype: bool,
        depth: usize,
    ) -> Result<Tensor, Problem> {
        const DAMAGED: &str = "the description of a tensor is damaged";
        if let Some(known) = self.tensors.get(&id) {
            return Ok(known.share());
        }
        let nodes = &self.pickle.nodes;
        let &[storage, offset, sizes, strides, ref rest @ ..] = arguments else { return Err(DAMAGED.into()) };
        let Node::Persistent(storage) = nodes[storage] else { return Err(DAMAGED.into()) };
        let storage = Storage::of(self.pickle, storage)?;
        let dtype = match rest.get(2).map(|&id| &nodes[id]) {
            Some(Node::Global(name)) if names_dtype => name
                .strip_prefix("torch.")
                .and_then(dtypes::named)
                .ok_or_else(|| format!("this libtorch has no `{name}`"))?,
            _ => storage.dtype,
        };
        let mut numbers = |id| -> Result<Vec<i64>, Problem> {
            Ok(self.value(id, depth)?.items()?.iter().map(Value::int).collect::<Result<_, _>>()?)
        };
        let (sizes, strides, offset) =
            (numbers(sizes)?, numbers(strides)?, self.value(offset, depth)?.int()?);
        let bytes = self.storages.get(storage.key).ok_or(DAMAGED)?;
        if c10::isQIntType(dtype)? {
            return Err(DAMAGED.into());
        }
        // libtorch checks that the view stays inside the storage.
        let mut tensor = bytes
            .view_dtype(dtype)?
            .as_strided_with(&sizes, &strides)
            .storage_offset(offset)
            .call()?
            .detach()?;
        if let Some(&marks) = rest.get(2 + usize::from(names_dtype)) {
            let marks = self.value(marks, depth)?;
            let has = |mark| matches!(marks.get(mark), Ok(Value::Bool(true)));
            tensor = if has("conj") { tensor.conj_physical()? } else { tensor };
            tensor = if has("neg") { tensor.neg()? } else { tensor };
        }
        if rest.first().is_some_and(|&requires_grad| matches!(nodes[requires_grad], Node::Bool(true))) {
            tensor.requires_grad_()?;
        }
        self.tensors.insert(id, tensor.share());
        Ok(tensor)
    }
}
