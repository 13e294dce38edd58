//! The Rust side of each call. Each is an expression for a number, over the variables `a` and `b`.

use super::model::{Form, Function, Kind, Operand, Type};
use super::promised::{is_copied, is_in_owned, is_local, is_moved, rust_name};

pub const PRELUDE: &str = "#![allow(unused)]
use operators::*;
use pontoon::{BString, ByteSlice, Owned};
trait Val { fn val(&self) -> i64; }
macro_rules! val {
    ($($ty:ty),* => |$it:ident| $value:expr) => {
        $(impl Val for $ty { fn val(&self) -> i64 { let $it = self; $value } })*
    };
}
val!(bool, i8, i32, i64, u64, usize, f64 => |number| *number as i64);
val!(Flags, Level => |listed| listed.0.into());
val!(String, BString => |text| text.to_string().parse().unwrap());
";

pub fn variables(function: &Function, values: &[u64]) -> String {
    let variable = |((operand, name), value): ((&Operand, &str), &u64)| {
        let ty = rust_name(operand.ty);
        let value = match operand.ty {
            Type::Class(_) => format!("{ty}::of({value})"),
            Type::Enum { .. } => format!("{ty}({value})"),
            Type::String | Type::StringView => format!("BString::from(\"{value}\")"),
            Type::Number(_) | Type::Bool => format!("{value}{ty}"),
        };
        format!("let mut {name} = {value}; ")
    };
    function.operands.iter().zip(["a", "b"]).zip(values).map(variable).collect()
}

/// The call of the function whose entry in the report is `signature`.
pub fn by_name(function: &Function, signature: &str) -> String {
    let (start, rest) = signature.split_once('(').unwrap();
    let path = start.split_once("fn ").unwrap().1.split('<').next().unwrap();
    let (params, returns) = rest.split_once(')').unwrap();
    // The comma of `IntoRef<'a, T>` leaves a part that is no parameter.
    let params = params.split(", ").filter(|part| part.contains(": ") || part.ends_with("self"));
    let argument = |(param, name): (&str, &str)| {
        let ty = param.split_once(": ").map_or(param, |(_, ty)| ty);
        match ty.starts_with('&') || ty.starts_with("impl IntoRef") || ty.starts_with("impl AsRef") {
            true if ty.contains("mut ") => format!("&mut {name}"),
            true => format!("&{name}"),
            false => name.to_owned(),
        }
    };
    let args = params.zip(["a", "b"]).map(argument).collect::<Vec<_>>().join(", ");
    let call = format!("{path}({args}){}", if returns.contains("Result<") { ".unwrap()" } else { "" });
    match function.kind {
        Kind::Assignment(_) => format!("{{ {call}; a.val() }}"),
        Kind::Comparison(_) => format!("({call}.val() != 0).val()"),
        _ => format!("{call}.val()"),
    }
}

/// The variable without its owner.
fn place(operand: Operand, name: &str, keeps_owner: bool) -> String {
    match operand.ty {
        Type::String | Type::StringView => format!("(*{name}.to_str().unwrap())"),
        ty if is_in_owned(ty) && !keeps_owner => format!("(*{name})"),
        _ => name.to_owned(),
    }
}

/// The variable as an operator's trait takes it.
fn passed(operand: Operand, name: &str, keeps_owner: bool) -> String {
    let place = place(operand, name, keeps_owner);
    match operand.form {
        _ if rust_name(operand.ty) == "str" => format!("(&{place})"),
        _ if is_moved(operand) || is_copied(operand.ty) => name.to_owned(),
        Form::Const => format!("(&{place})"),
        _ => format!("(&mut {place})"),
    }
}

/// Every way to reach the function through a trait: on the class, on `Owned`, and as an argument.
pub fn by_traits(function: &Function) -> Vec<String> {
    let (left, right) = (function.operands[0], function.operands[function.operands.len() - 1]);
    let made = function.result.map_or(Type::Bool, |result| result.ty);
    let through = |owned: bool| {
        let a = passed(left, "a", owned && left.form == Form::Const);
        let b = passed(right, "b", owned && is_local(left));
        match function.kind {
            Kind::Unary(symbol) => format!("({}{a}).val()", symbol.replace('~', "!")),
            Kind::Arithmetic(symbol) => format!("({a} {symbol} {b}).val()"),
            Kind::Assignment(symbol) => format!("{{ {} {symbol} {b}; a.val() }}", place(left, "a", owned)),
            Kind::Comparison(symbol) => {
                let owned = owned && is_in_owned(left.ty) && is_in_owned(right.ty);
                format!("({} {symbol} {}).val()", place(left, "a", owned), place(right, "b", owned))
            }
            Kind::Index => {
                let mutable = if left.form == Form::Const { "" } else { "mut" };
                format!("(&{mutable} {}[{}]).val()", place(left, "a", owned), passed(right, "b", false))
            }
            Kind::Print => format!("ToString::to_string(&{}).val()", place(left, "a", owned)),
            Kind::Conversion | Kind::Constructor => {
                let target = match made {
                    Type::String => "BString".to_owned(),
                    ty if is_in_owned(ty) => format!("Owned::<{}>", rust_name(ty)),
                    ty => rust_name(ty),
                };
                format!("{target}::from({}).val()", passed(left, "a", false))
            }
        }
    };
    let mut ways = vec![through(false), through(true)];
    ways.dedup();
    if function.kind == Kind::Constructor && !function.is_explicit {
        ways.push(format!("{}::read({})", rust_name(made), passed(left, "a", false)));
    }
    ways
}
