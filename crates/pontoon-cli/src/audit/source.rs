//! A program as the Rust that a person would write.

use pontoon_gen::calls::{Callable, Form, Ty};

use super::library::Library;
use super::program::{Program, Step, Value};

/// How the expressions of one step are written.
#[derive(Clone, Copy)]
struct Style<'l> {
    library: &'l Library,
    /// Whether its texts and slices end with it, as they did in the audit. A literal would last.
    has_temporaries: bool,
}

/// `preamble` brings the bindings and the helpers into scope.
pub fn of(program: &Program, library: &Library, preamble: &str, is_memory_error: bool) -> String {
    let inputs = Vec::from_iter(program.0.iter().flat_map(|step| step.inputs(library)));
    let line = |(at, step): (usize, &Step)| {
        let callable = &library.callables[step.callable];
        let may_be_kept = is_memory_error && at + 1 < program.0.len() && !callable.holds_arguments();
        let call =
            call(step, Style { library, has_temporaries: may_be_kept && library.is_audited(step.callable) });
        let mut uses = inputs.iter().filter(|(input, _)| *input == at).peekable();
        match &callable.product {
            Some(product) if uses.peek().is_some() => {
                let mutable = if uses.any(|(_, ty)| matches!(ty, Ty::Lent(_, true))) { "mut " } else { "" };
                let unwrap = if callable.is_fallible { ".unwrap()" } else { "" };
                format!("    let {mutable}v{at} = {call}{unwrap}{};\n", product.access)
            }
            Some(product) if !product.ty.starts_with('&') => format!("    let _v{at} = {call};\n"),
            _ if callable.lends_data => format!("    println!(\"{{:?}}\", {call});\n"),
            _ if callable.path == "drop" => format!("    {call};\n"),
            _ => format!("    let _ = {call};\n"),
        }
    };
    format!("{preamble}\nfn main() {{\n{}}}\n", String::from_iter(program.0.iter().enumerate().map(line)))
}

/// A call with the expressions for its required arguments, and no builder.
pub fn plain_call(callable: &Callable, args: &[String]) -> String {
    let Form::Literal { has_default } = callable.form else {
        return format!("{}({})", callable.path, args.join(", "));
    };
    let fields = callable.params.iter().zip(args).map(|(param, arg)| format!("{}: {arg}", param.name));
    let rest = has_default.then(|| "..Default::default()".to_owned());
    format!("{} {{ {} }}", callable.path, Vec::from_iter(fields.chain(rest)).join(", "))
}

fn call(step: &Step, style: Style) -> String {
    let callable = &style.library.callables[step.callable];
    let (mut args, mut setters) = (Vec::new(), String::new());
    for (param, arg) in callable.params.iter().zip(&step.args) {
        match (&param.setter, &arg.parts(&param.ty)[..]) {
            (None, _) => args.push(expression(&param.ty, arg, style)),
            (Some(setter), [(ty, given)]) => {
                setters += &format!(".{setter}({})", expression(ty, given, style))
            }
            (Some(_), _) => {}
        }
    }
    match &callable.form {
        Form::Builder(start) if !setters.is_empty() => {
            format!("{start}({}){setters}.call()", args.join(", "))
        }
        _ => plain_call(callable, &args),
    }
}

pub fn borrow(is_exclusive: bool) -> &'static str {
    if is_exclusive { "&mut " } else { "&" }
}

pub fn tuple(parts: &[String]) -> String {
    format!("({}{})", parts.join(", "), if parts.len() == 1 { "," } else { "" })
}

fn expression(ty: &Ty, value: &Value, style: Style) -> String {
    let parts = || Vec::from_iter(value.parts(ty).into_iter().map(|(ty, part)| expression(ty, part, style)));
    match (ty, value) {
        (Ty::Ref(inner, is_exclusive), _) if style.has_temporaries && is_list_of_numbers(inner) => {
            format!("{}{}.to_vec()[..]", borrow(*is_exclusive), expression(inner, value, style))
        }
        (Ty::CText, Value::Text(text)) if style.has_temporaries => format!("c{text:?}.to_owned().as_c_str()"),
        (_, Value::Text(text)) if style.has_temporaries => format!("{text:?}.to_owned().as_str()"),
        (_, Value::Parts(all))
            if is_list_of_numbers(ty) && all.len() > 3 && all.iter().all(|it| *it == all[0]) =>
        {
            format!("[{}; {}]", parts()[0], all.len())
        }
        (Ty::Ref(inner, is_exclusive), _) => {
            format!("{}{}", borrow(*is_exclusive), expression(inner, value, style))
        }
        (Ty::Wrapped(template, inner), _) => template.replace("{}", &expression(inner, value, style)),
        (Ty::Number(name), Value::Number(number)) => match &**number {
            "NaN" => format!("{name}::NAN"),
            "inf" => format!("{name}::INFINITY"),
            "-inf" => format!("{name}::NEG_INFINITY"),
            _ => number.clone(),
        },
        (Ty::CText, Value::Text(text)) => format!("c{text:?}"),
        (_, Value::Text(text)) => format!("{text:?}"),
        (Ty::Lent(_, is_exclusive), Value::Object(at)) => format!("{}v{at}", borrow(*is_exclusive)),
        (_, Value::Object(at)) => format!("v{at}"),
        (Ty::Enum(name), Value::Case(case, _)) => style.library.enums[name][*case].clone(),
        (Ty::Variant(cases), Value::Case(case, _)) => {
            format!("pontoon::Variant{}::V{case}({})", cases.len(), parts()[0])
        }
        (Ty::Option(_), _) => parts().first().map_or("None".into(), |held| format!("Some({held})")),
        (Ty::Tuple(_), _) => tuple(&parts()),
        _ => format!("[{}]", parts().join(", ")),
    }
}

fn is_list_of_numbers(ty: &Ty) -> bool {
    matches!(ty, Ty::List(element) if matches!(**element, Ty::Number(_)))
}
