//! Putting the compiler's answers in the place of libclang's.

use std::collections::HashSet;

use pontoon_shim::check::{Address, Data};

use super::facts::{Claim, Fact};
use crate::model::ir::*;
use crate::model::skip::Skip;

/// What has come of asking about one fact.
pub enum Answer {
    /// libclang refuses the question too, so the question is at fault.
    Unaskable,
    /// The compiler's message.
    Refused(String),
    /// With the bytes, if the fact is a constant and has them before the program starts.
    Accepted(Option<Data>),
}

/// Corrects the declaration that a fact is about. `versions` are the names of the constants that may change.
pub fn apply(api: &mut Api, fact: &Fact, answer: &Answer, versions: &HashSet<String>) {
    match answer {
        Answer::Unaskable => {
            // Rust would rely on something that nothing has checked.
            if let Claim::Layout(_) | Claim::Shortcut(_) = fact.claim {
                object(api, fact.claim, "");
            }
        }
        Answer::Refused(message) => object(api, fact.claim, message),
        Answer::Accepted(data) => {
            let installed = |head: &Head| versions.contains(&head.name).then(|| fact.piece.symbol.clone());
            accept(api, fact.claim, data.as_ref(), installed);
        }
    }
}

fn object(api: &mut Api, claim: Claim, message: &str) {
    let is_missing =
        ["undeclared", "not declared", "not a member", "no member", "unknown type", "not name a type"];
    let is_missing = is_missing.iter().any(|words| message.contains(words));
    let head = match claim {
        // Only clang can make every sample, and the fact of the field's type tells whether it is there.
        Claim::SignOfChar | Claim::Bits(..) => return,
        Claim::Prepares(_) | Claim::Offsets(_) => return,
        Claim::Shortcut(id) => return api[id].shortcut = None,
        Claim::Layout(id) => {
            let skip = Skip::Layout(api[id].head.qualified.clone());
            api[id].head.objection.get_or_insert(skip);
            return;
        }
        Claim::FieldType(id, at) => return object_to_field(api, id, at),
        // The other overloads may still be the same.
        Claim::Overload(_, id) if api[id].head.objection.is_some() => return,
        Claim::Overload(at, _) => return object_to_using(api, at, Kind::Function),
        Claim::Meaning(at, kind) => return object_to_using(api, at, kind),
        Claim::Underlying(id) => &mut api[id].head,
        Claim::Enumerator(id, at) => &mut api[id].enumerators[at].head,
        Claim::AliasTarget(id) => &mut api[id].head,
        // gcc finds that the question's argument also suits a `std::optional` of the number.
        Claim::Prototype(id) if api[id].is_constructor() && message.contains("ambiguous") => return,
        Claim::Prototype(id) | Claim::FunctionSymbol(id) => &mut api[id].head,
        Claim::Value(id) if !is_missing => return not_constant(&mut api[id]),
        Claim::VariableType(id) | Claim::VariableSymbol(id) | Claim::Value(id) => &mut api[id].head,
    };
    let skip = if is_missing {
        Skip::Undeclared(message.to_owned())
    } else {
        Skip::TypesDiffer(head.qualified.clone())
    };
    head.objection.get_or_insert(skip);
}

fn object_to_field(api: &mut Api, id: RecordId, at: usize) {
    let record = &mut api[id];
    let Some(field) = record.definition.as_mut().map(|definition| &mut definition.fields[at].head) else {
        return;
    };
    field.objection = Some(Skip::TypesDiffer(field.qualified.clone()));
    record.head.objection = field.objection.clone();
}

fn object_to_using(api: &mut Api, at: usize, kind: Kind) {
    let using = &mut api.usings[at];
    if using.head.objection.replace(Skip::OtherMeaning).is_none() {
        let (head, signature) = (using.head.clone(), using.signature());
        api.unbindable.push(Unbindable { head, kind, signature, reason: Skip::OtherMeaning });
    }
}

/// A variable of C++ can still be read when the program runs.
fn not_constant(variable: &mut Variable) {
    match &mut variable.value {
        Value::Initializer { .. } => {}
        _ if variable.is_macro => _ = variable.head.objection.get_or_insert(Skip::NotConstant),
        value => *value = Value::Place,
    }
}

fn accept(api: &mut Api, claim: Claim, data: Option<&Data>, installed: impl Fn(&Head) -> Option<String>) {
    let order = api.target.byte_order;
    let integer = data.and_then(|data| Some(order.unsigned(data.bytes.get(..16)?) as i128));
    let symbol = data.and_then(|data| match data.addresses.get(&0)? {
        Address::Symbol(symbol) => Some(symbol.clone()),
        _ => None,
    });
    match (claim, data, integer) {
        (Claim::Bits(id, at), Some(samples), _) if !has_its_bits(&api[id].fields()[at], samples) => {
            object_to_field(api, id, at);
        }
        (Claim::Underlying(id), _, Some(size)) => {
            let (known, is_signed, size) = (&mut api[id].underlying, size < 0, size.unsigned_abs() as u64);
            if (known.size(), known.is_signed()) != (size, is_signed) {
                *known = Prim::integer(size, is_signed).unwrap_or(*known);
            }
        }
        (Claim::Enumerator(id, at), _, Some(value)) => {
            let enumerator = &mut api[id].enumerators[at];
            (enumerator.value, enumerator.installed) = (value, installed(&enumerator.head));
        }
        // What the compiler takes for inline or static has no symbol to link to.
        (Claim::FunctionSymbol(id), Some(_), _) => {
            api[id].callee = symbol.map_or_else(|| Callee::Named(api[id].head.name.clone()), Callee::Symbol);
        }
        (Claim::Shortcut(id), ..) if matches!(api[id].shortcut, Some(Shortcut::Symbol(_))) => {
            api[id].shortcut = symbol.map(Shortcut::Symbol);
        }
        (Claim::Layout(id) | Claim::Offsets(id), ..) => {
            api[id].definition.iter_mut().for_each(|it| it.has_confirmed_offsets = true)
        }
        (Claim::VariableSymbol(id), ..) => api[id].value = symbol.map_or(Value::Place, Value::Symbol),
        (Claim::Value(id), Some(data), _) => {
            let variable = &mut api[id];
            let float = data.bytes.get(..8).map(|bytes| f64::from_bits(order.unsigned(bytes) as u64));
            set_value(variable, data, integer, float);
            let is_text = variable.ty.pointee().is_some_and(|it| it.is_plain_char() && it.is_const);
            let is_whole = data.addresses.is_empty() || is_text && data.text(0).is_some();
            variable.installed = installed(&variable.head).filter(|_| is_whole);
        }
        (Claim::Value(id), None, _) => not_constant(&mut api[id]),
        _ => {}
    }
}

fn set_value(variable: &mut Variable, bytes: &Data, integer: Option<i128>, float: Option<f64>) {
    let corrected = match (&mut variable.value, integer, float) {
        (Value::Initializer { data, .. }, ..) => return *data = Some(bytes.clone()),
        (Value::Integer(known), Some(value), _) => {
            (std::mem::replace(known, value) != value).then(|| value.to_string())
        }
        (Value::Float(known), _, Some(value)) => {
            (std::mem::replace(known, value) != value && !value.is_nan()).then(|| format!("{value:?}"))
        }
        _ => None,
    };
    // The definition that libclang saw would mislead a reader.
    if let Some(value) = corrected.filter(|_| variable.is_macro) {
        variable.head.doc = Some(format!("#define {} {value}", variable.head.name));
    }
}

/// Whether two structs differ in exactly the bits that libclang gives the field.
fn has_its_bits(field: &Field, samples: &Data) -> bool {
    let (zeroes, ones) = samples.bytes.split_at(samples.bytes.len() / 2);
    let differs = |bit: &u64| (zeroes[*bit as usize / 8] ^ ones[*bit as usize / 8]) >> (bit % 8) & 1 == 1;
    let found: Vec<u64> = (0..8 * zeroes.len() as u64).filter(differs).collect();
    // A `bool` or an enum may not have a value for every bit.
    let width = field.bit_width.unwrap_or(0);
    let fills = field.ty.prim().is_some_and(Prim::is_integer) && 8 * field.size >= width;
    let is_inside = |bit: &u64| (field.bit_offset..field.bit_offset + width).contains(bit);
    found.iter().all(is_inside) && (!fills || found.len() as u64 == width)
}

/// Takes out the enumerators that the compiler lacks, and makes room for the values that it gave the others.
pub fn settle_enums(api: &mut Api) {
    for listed in &mut api.enums {
        for Enumerator { head, .. } in listed.enumerators.extract_if(.., |it| it.head.objection.is_some()) {
            let (signature, reason) = (head.qualified.clone(), head.objection.clone());
            api.unbindable.extend(reason.map(|reason| Unbindable {
                head,
                kind: Kind::Constant,
                signature,
                reason,
            }));
        }
        let fits = |prim: &Prim| listed.enumerators.iter().all(|it| prim.holds(it.value));
        let wider = [listed.underlying, Prim::UInt, Prim::Int, Prim::ULong, Prim::Long, Prim::Int128];
        if listed.head.name.is_empty() {
            listed.underlying = wider.into_iter().find(fits).unwrap_or(listed.underlying);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ir::sample::*;
    use crate::shim::Piece;

    fn answer(sample: &mut Sample, claim: Claim, answer: Answer) {
        let fact = Fact { claim, what: String::new(), piece: Piece::new("fact", "", "") };
        apply(&mut sample.api, &fact, &answer, &HashSet::new());
    }

    #[test]
    fn the_compilers_value_replaces_that_of_libclang() {
        let mut sample = Sample::new();
        let head = sample.head(None, "BLOCK");
        sample.api.variables.push(Variable {
            head,
            ty: int(),
            value: Value::Integer(16),
            is_macro: true,
            is_thread_local: false,
            installed: None,
        });
        let data = Data { bytes: (-64i128).to_le_bytes().into(), addresses: Default::default() };
        answer(&mut sample, Claim::Value(VariableId(0)), Answer::Accepted(Some(data)));
        assert_eq!(sample.api.variables[0].value, Value::Integer(-64));
    }

    #[test]
    fn a_field_of_another_type_takes_its_struct_with_it() {
        let mut sample = Sample::new();
        let id = sample.plain("Point", &["x"]);
        answer(&mut sample, Claim::FieldType(id, 0), Answer::Refused("static assertion failed".into()));
        assert_eq!(sample.api[id].head.confirmed(), Err(Skip::TypesDiffer("Point::x".into())));
    }

    #[test]
    fn a_question_that_cannot_be_asked_skips_only_a_layout() {
        let mut sample = Sample::new();
        let (point, function) = (sample.plain("Point", &["x"]), sample.function("f", &[], void()));
        answer(&mut sample, Claim::Layout(point), Answer::Unaskable);
        answer(&mut sample, Claim::Prototype(function), Answer::Unaskable);
        assert!(sample.api[point].head.confirmed().is_err() && sample.api[function].head.confirmed().is_ok());
    }
}
