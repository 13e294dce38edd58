//! The header, and the C++ side of each call.

use super::model::{CLASSES, Form, Function, Holding, Kind, NUMBERS, Operand, Place, Type};

const PRELUDE: &str = r#"#include <memory>
#include <ostream>
#include <string>
#include <string_view>
typedef int Steps;
using Count = std::size_t;
enum Flags : int { None };
enum class Level : int { Low };
namespace support {
inline long trace = 0, cell = 0;
inline long record(long function, long first, long second = 0) {
    trace = (trace * 31 + function * 10000 + first * 100 + second) % 1000000007;
    return trace % 97;
}
template <class T> long val(const T &value) {
    if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>)
        return std::stol(std::string(value));
    else if constexpr (std::is_class_v<T>) return value.val();
    else return static_cast<long>(value);
}
template <class T> T make(long value) {
    if constexpr (std::is_same_v<T, std::string>) return std::to_string(value);
    else if constexpr (std::is_class_v<T>) return T::of(value);
    else return static_cast<T>(value);
}
}
inline long take_trace() noexcept { long taken = support::trace; support::trace = 0; return taken; }
"#;

pub struct Header {
    pub text: String,
    /// The line that declares each function.
    pub lines: Vec<usize>,
}

impl Header {
    pub fn declaration(&self, function: usize) -> &str {
        self.text.lines().nth(self.lines[function] - 1).unwrap()
    }
}

pub fn type_name(ty: Type) -> String {
    match ty {
        Type::Class(class) => format!("C{class}"),
        Type::Enum { is_scoped } => if is_scoped { "Level" } else { "Flags" }.into(),
        Type::Number(number) => NUMBERS[number].written.into(),
        Type::String => "std::string".into(),
        Type::StringView => "std::string_view".into(),
        Type::Bool => "bool".into(),
    }
}

fn spell(Operand { ty, form }: Operand) -> String {
    let name = type_name(ty);
    match form {
        Form::Value => name,
        Form::Const => format!("const {name} &"),
        Form::Mutable => format!("{name} &"),
        Form::Rvalue => format!("{name} &&"),
    }
}

/// The class that a member belongs to.
fn owner(function: &Function) -> Option<usize> {
    match (function.kind, function.place) {
        (Kind::Constructor, _) => function.result?.ty.class(),
        (_, Place::Member { .. }) => function.operands[0].ty.class(),
        _ => None,
    }
}

fn has_object(function: &Function) -> bool {
    owner(function).is_some() && function.kind != Kind::Constructor
}

/// `scope` qualifies the name, for a member's definition.
fn prototype(function: &Function, scope: &str) -> String {
    let result = function.result.map_or("void".into(), spell);
    let params = function.operands.iter().zip(["a", "b"]).skip(has_object(function).into());
    let params = params.map(|(&it, name)| format!("{} {name}", spell(it))).collect::<Vec<_>>().join(", ");
    let explicit = if function.is_explicit && scope.is_empty() { "explicit " } else { "" };
    let declarator = match function.kind {
        Kind::Unary(symbol)
        | Kind::Arithmetic(symbol)
        | Kind::Assignment(symbol)
        | Kind::Comparison(symbol) => {
            format!("{result} {scope}operator{symbol}({params})")
        }
        Kind::Index => format!("{result} {scope}operator[]({params})"),
        Kind::Print => format!("std::ostream &operator<<(std::ostream &out, {params})"),
        Kind::Conversion => format!("{explicit}{scope}operator {result}()"),
        Kind::Constructor => format!("{explicit}{scope}{result}({params})"),
    };
    let qualifiers = match (function.place, function.operands[0].form) {
        _ if !has_object(function) => "",
        (Place::Member { is_ref_qualified: false }, Form::Const) => " const",
        (Place::Member { is_ref_qualified: false }, _) => "",
        (_, Form::Const) => " const &",
        (_, Form::Rvalue) => " &&",
        _ => " &",
    };
    declarator + qualifiers + if function.is_noexcept { " noexcept" } else { "" }
}

/// Records that function `at` ran and what it got, and makes the result from that.
fn body(at: usize, function: &Function) -> String {
    let names = [if has_object(function) { "*this" } else { "a" }, "b"];
    let values: String =
        names[..function.operands.len()].iter().map(|it| format!(", support::val({it})")).collect();
    let (hash, first) = (format!("support::record({}{values})", at + 1), function.operands[0]);
    let make = |ty| format!("support::make<{}>({hash})", type_name(ty));
    match (function.kind, function.result) {
        (Kind::Constructor, _) => format!(": value({hash}) {{}}"),
        (Kind::Print, _) => format!("{{ return out << {hash}; }}"),
        (Kind::Comparison(_), _) => format!("{{ return {hash} % 3; }}"),
        (Kind::Index, _) => format!("{{ return support::cell = {hash}; }}"),
        (Kind::Assignment(_), result) if first.form == Form::Mutable => {
            let change = match first.ty {
                Type::Class(_) => format!("({}).value = {hash};", names[0]),
                ty => format!("a = {};", make(ty)),
            };
            format!("{{ {change} return {}; }}", if result.is_some() { names[0] } else { "" })
        }
        (_, Some(result)) => format!("{{ return {}; }}", make(result.ty)),
        (_, None) => format!("{{ {hash}; }}"),
    }
}

fn class_start(class: usize) -> String {
    let member = match CLASSES[class] {
        Holding::Copy => "",
        Holding::Owned => "std::string name = \"longer than a string keeps in place\";",
        Holding::MoveOnly => "std::unique_ptr<int> token;",
        Holding::Relocatable => "std::shared_ptr<int> token = std::make_shared<int>();",
    };
    format!(
        "class C{class} {{\n    C{class}(long value, int, int) : value(value) {{}}\n    {member}\n\
         public:\n    long value;\n    \
         static C{class} of(long value) noexcept {{ return {{value, 0, 0}}; }}\n    \
         static long read(const C{class} &object) noexcept {{ return object.value; }}\n    \
         long val() const noexcept {{ return value; }}\n"
    )
}

pub fn header(functions: &[Function]) -> Header {
    let mut header = Header { text: PRELUDE.to_owned(), lines: vec![0; functions.len()] };
    let declare = |header: &mut Header, at: usize, line: String| {
        header.text += &(line + "\n");
        header.lines[at] = header.text.lines().count();
    };
    header.text.extend((0..CLASSES.len()).map(|class| format!("class C{class};\n")));
    for class in 0..CLASSES.len() {
        header.text += &class_start(class);
        for (at, function) in functions.iter().enumerate() {
            let prototype = prototype(function, "");
            if owner(function) == Some(class) {
                declare(&mut header, at, format!("    {prototype};"));
            } else if function.place == Place::Friend(class) {
                declare(&mut header, at, format!("    friend {prototype} {}", body(at, function)));
            }
        }
        header.text += "};\n";
    }
    for (at, function) in functions.iter().enumerate() {
        let definition =
            |scope: &str| format!("inline {} {}", prototype(function, scope), body(at, function));
        if let Some(class) = owner(function) {
            header.text += &(definition(&format!("C{class}::")) + "\n");
        } else if function.place == Place::Free {
            declare(&mut header, at, definition(""));
        }
    }
    header
}

/// Statements that call the function on operands of exactly its types, and leave a number in `result`.
pub fn call(function: &Function, values: &[u64]) -> String {
    let (mut text, mut args) = (String::new(), Vec::new());
    for ((operand, name), value) in function.operands.iter().zip(["a", "b"]).zip(values) {
        text += &match operand.ty {
            Type::StringView => format!("std::string_view {name} = \"{value}\"; "),
            ty => format!("auto {name} = support::make<{}>({value}); ", type_name(ty)),
        };
        args.push(match operand.form {
            Form::Const => format!("std::as_const({name})"),
            Form::Mutable => name.to_owned(),
            Form::Value | Form::Rvalue => format!("std::move({name})"),
        });
    }
    let (a, b) = (&args[0], args.last().unwrap());
    let made = function.result.map(|result| type_name(result.ty)).unwrap_or_default();
    let has_class = function.operands.iter().any(|operand| operand.ty.class().is_some());
    // Between enums and numbers, gcc finds some operators ambiguous with the built-in ones.
    let infix =
        |symbol| if has_class { format!("{a} {symbol} {b}") } else { format!("operator{symbol}({a}, {b})") };
    let expression = match function.kind {
        Kind::Unary(symbol) => format!("{symbol}{a}"),
        Kind::Arithmetic(symbol) => infix(symbol),
        Kind::Comparison(symbol) => format!("bool({})", infix(symbol)),
        Kind::Assignment(symbol) => {
            text += &format!("{}; ", infix(symbol));
            "a".to_owned()
        }
        Kind::Index => format!("{a}[{b}]"),
        Kind::Print => {
            text += &format!("std::ostringstream out; out << {a}; ");
            "out.str()".to_owned()
        }
        Kind::Conversion => format!("{a}.operator {made}()"),
        Kind::Constructor => format!("{made}({a})"),
    };
    text + &format!("long result = support::val({expression});")
}
