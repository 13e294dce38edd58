//! Which functions the manual promises a trait for.

use super::model::{Form, Function, Holding, Kind, NUMBERS, Operand, Place, Type};

/// Whether Rust gives C++ a copy, whatever the reference.
pub fn is_copied(ty: Type) -> bool {
    ty.holding().is_none_or(|holding| holding == Holding::Copy)
}

pub fn is_in_owned(ty: Type) -> bool {
    matches!(ty.holding(), Some(Holding::Owned | Holding::MoveOnly))
}

pub fn rust_name(ty: Type) -> String {
    match ty {
        Type::Number(number) => NUMBERS[number].rust.into(),
        Type::String | Type::StringView => "str".into(),
        _ => super::cxx::type_name(ty),
    }
}

/// Whether Rust gives it up, unless it is the object of a method.
pub fn is_moved(operand: Operand) -> bool {
    matches!(operand.form, Form::Value | Form::Rvalue)
}

/// Whether the generated crate declares the type that a trait takes it as.
pub fn is_local(operand: Operand) -> bool {
    operand.ty.is_declared() && !(is_in_owned(operand.ty) && is_moved(operand))
}

/// Whether it is the C++ type that its Rust type stands for.
fn is_exact(ty: Type) -> bool {
    match ty {
        Type::Number(own) => {
            let first = NUMBERS.iter().find(|other| other.rust == NUMBERS[own].rust);
            first.is_some_and(|first| first.canonical == NUMBERS[own].canonical)
        }
        ty => ty != Type::StringView,
    }
}

/// Whether a `&` is all that Rust needs for it.
fn is_only_read(operand: Operand) -> bool {
    operand.form == Form::Const || is_copied(operand.ty) && operand.form != Form::Mutable
}

/// The impl that a function would be, as its trait and its Rust types.
#[derive(PartialEq)]
struct Impl {
    kind: Kind,
    types: Vec<String>,
}

fn impl_of(function: &Function) -> Option<Impl> {
    let Function { kind, operands, result, .. } = function;
    let is_method = matches!(function.place, Place::Member { .. }) && *kind != Kind::Constructor;
    let (first, last) = (operands[0], operands[operands.len() - 1]);
    let needs_mutable = first.form == Form::Mutable || is_method && first.form == Form::Rvalue;
    let as_taken = |operand: &Operand| match operand.form {
        _ if is_only_read(*operand) => rust_name(operand.ty),
        Form::Value | Form::Rvalue => format!("moved {}", rust_name(operand.ty)),
        _ => format!("&mut {}", rust_name(operand.ty)),
    };
    let mut types: Vec<String> = operands.iter().map(as_taken).collect();
    let has_local = is_method || operands.iter().any(|&operand| is_local(operand));
    let is_possible = match kind {
        Kind::Unary(_) | Kind::Arithmetic(_) => has_local && !needs_mutable && last.form != Form::Mutable,
        Kind::Assignment(_) => {
            types[0] = rust_name(first.ty);
            let is_by_reference = needs_mutable || !is_copied(first.ty) && !is_moved(first);
            has_local && is_by_reference && types[0] != "str" && last.form != Form::Mutable
        }
        Kind::Comparison(_) | Kind::Print => !needs_mutable && is_only_read(first) && is_only_read(last),
        Kind::Index => {
            types[0] = format!("{}{}", if needs_mutable { "&mut " } else { "" }, rust_name(first.ty));
            let lent = if needs_mutable { Form::Mutable } else { Form::Const };
            // The result may point into such an index.
            let is_kept = last.ty == Type::StringView
                || last.form == Form::Const && last.ty != Type::String
                || last.form == Form::Rvalue;
            result.is_some_and(|result| result.form == lent) && last.form != Form::Mutable && !is_kept
        }
        Kind::Conversion | Kind::Constructor => {
            let target = (*result)?.ty;
            types.push(rust_name(target));
            let makes_owned =
                *kind == Kind::Constructor && is_only_read(first) || is_moved(first) && is_local(first);
            !needs_mutable && (makes_owned || !is_in_owned(target))
        }
    };
    let kind = if *kind == Kind::Conversion { Kind::Constructor } else { *kind };
    is_possible.then_some(Impl { kind, types })
}

/// Whether C++ would choose it over any overload that has the same Rust types but is not.
fn is_best_match(function: &Function) -> bool {
    let is_assignment = matches!(function.kind, Kind::Assignment(_));
    let converted = function.result.filter(|_| function.kind == Kind::Conversion);
    let binds = |(at, operand): (usize, &Operand)| match operand.form {
        form if at == 0 && is_assignment => form == Form::Mutable,
        form => form != Form::Rvalue,
    };
    function.operands.iter().enumerate().all(binds)
        && function.operands.iter().chain(&converted).all(|operand| is_exact(operand.ty))
}

/// Whether each function is the one that its trait must call. `is_safe` says which can be behind one.
pub fn promised(functions: &[Function], is_safe: &[bool]) -> Vec<bool> {
    let impls: Vec<Option<Impl>> = functions
        .iter()
        .zip(is_safe)
        .map(|(function, &is_safe)| impl_of(function).filter(|_| is_safe))
        .collect();
    let exists =
        |kind, types: &[String]| impls.iter().flatten().any(|it| it.kind == kind && it.types == types);
    let is_promised = |(at, function): (usize, &Function)| {
        let Some(Impl { types, .. }) = &impls[at] else { return false };
        let mut rivals = (0..functions.len()).filter(|&other| other != at && impls[other] == impls[at]);
        // `Target(source)` goes to a constructor if there is one.
        let wins = rivals.all(|other| match (function.kind, functions[other].kind) {
            (Kind::Constructor, Kind::Conversion) => true,
            (Kind::Conversion, Kind::Constructor) => false,
            _ => is_best_match(function),
        });
        let first = function.operands[0].ty;
        let is_enum_pair = first.class().is_none() && types.first() == types.last();
        wins && match function.kind {
            Kind::Unary("~") => {
                !functions.iter().any(|it| it.kind == Kind::Unary("!") && it.operands[0].ty == first)
            }
            Kind::Comparison("==" | "!=") => !is_enum_pair && exists(Kind::Comparison("=="), types),
            Kind::Comparison(_) => {
                let is_ordered = ["==", "<"].iter().all(|symbol| exists(Kind::Comparison(symbol), types));
                is_enum_pair || types[0] == types[1] && is_ordered
            }
            Kind::Index => exists(Kind::Index, &[rust_name(first), types[1].clone()]),
            _ => true,
        }
    };
    functions.iter().enumerate().map(is_promised).collect()
}
