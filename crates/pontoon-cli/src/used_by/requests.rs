//! The instantiation that an error of rustc asks for, with its types as C++ spells them.

use pontoon_gen::Exports;
use pontoon_gen::uses::{Called, Instantiation, NOT_INSTANTIATED, Uses};
use syn::{GenericArgument, PathArguments, Type, TypeParamBound, WherePredicate};

const NUMBERS: [(&str, &str); 13] = [
    ("bool", "bool"),
    ("i8", "signed char"),
    ("i16", "short"),
    ("i32", "int"),
    ("i64", "long"),
    ("isize", "std::ptrdiff_t"),
    ("u8", "unsigned char"),
    ("u16", "unsigned short"),
    ("u32", "unsigned int"),
    ("u64", "unsigned long"),
    ("usize", "std::size_t"),
    ("f32", "float"),
    ("f64", "double"),
];

const CONTAINERS: [(&str, &str); 6] = [
    ("Vec", "std::vector"),
    ("Option", "std::optional"),
    ("BTreeMap", "std::map"),
    ("BTreeSet", "std::set"),
    ("HashMap", "std::unordered_map"),
    ("HashSet", "std::unordered_set"),
];

/// How rustc words a missing operator, and whether it names the right operand first.
const OPERATORS: [(&str, &str, bool); 11] = [
    ("cannot add ", "+", true),
    ("cannot subtract ", "-", true),
    ("cannot multiply ", "*", false),
    ("cannot divide ", "/", false),
    ("cannot calculate the remainder of ", "%", false),
    ("cannot add-assign ", "+=", true),
    ("cannot subtract-assign ", "-=", true),
    ("cannot multiply-assign ", "*=", false),
    ("cannot divide-assign ", "/=", false),
    ("cannot calculate and assign the remainder of ", "%=", false),
    ("can't compare ", "==", false),
];

/// The symbol and the operands of the operator that an error misses.
fn missing_operator<'m>(message: &'m str, quoted: &[&'m str]) -> Option<(String, [&'m str; 2])> {
    if let Some((_, rest)) = message.split_once("` has no operator '") {
        let symbol = rest.get(..1)?.replace('<', "<<").replace('>', ">>");
        return Some((symbol, quoted.try_into().ok()?));
    }
    match *quoted {
        [written] if message.starts_with("no implementation for ") => {
            Uses::OPERATORS.iter().find_map(|symbol| {
                Some((symbol.to_string(), written.split_once(&format!(" {symbol} "))?.into()))
            })
        }
        // It has no comparison at all, and most compare with their own kind.
        [symbol @ ("==" | "!=" | "<" | ">" | "<=" | ">="), class]
            if message.starts_with("binary operation ") =>
        {
            Some((if symbol.contains(['<', '>']) { "<" } else { "==" }.to_owned(), [class, class]))
        }
        [first, second] => {
            let (_, symbol, is_reversed) =
                OPERATORS.into_iter().find(|(start, ..)| message.starts_with(start))?;
            Some((symbol.to_owned(), if is_reversed { [second, first] } else { [first, second] }))
        }
        _ => None,
    }
}

pub struct Translator<'e>(pub &'e Exports);

fn parse<T: syn::parse::Parse>(text: &str) -> Option<T> {
    syn::parse_str(&text.replace("{integer}", "i32").replace("{float}", "f64")).ok()
}

/// The last name of a path, and its type arguments.
fn last(path: &syn::Path) -> Option<(String, Vec<&Type>)> {
    let segment = path.segments.last()?;
    let PathArguments::AngleBracketed(list) = &segment.arguments else {
        return Some((segment.ident.to_string(), Vec::new()));
    };
    let types =
        list.args.iter().filter_map(|it| if let GenericArgument::Type(ty) = it { Some(ty) } else { None });
    Some((segment.ident.to_string(), types.collect()))
}

/// The parts of a tuple, at any depth; any other type itself.
fn spread(ty: &Type) -> Vec<&Type> {
    if let Type::Tuple(tuple) = ty { tuple.elems.iter().flat_map(spread).collect() } else { vec![ty] }
}

impl Translator<'_> {
    /// `None` if the error is about something else, or about a type that C++ does not have.
    pub fn request(&self, message: &str) -> Option<Instantiation> {
        let quoted = Vec::from_iter(message.split('`').skip(1).step_by(2));
        match quoted[..] {
            [key, types, arguments] if message.contains(NOT_INSTANTIATED) => {
                let Type::Tuple(types) = parse(types)? else { return None };
                let types = types.elems.iter().map(|ty| self.value(ty)).collect::<Option<_>>()?;
                Some(Instantiation {
                    types,
                    ..self.call(Called::Function(key.to_owned()), &[&parse(arguments)?])?
                })
            }
            [bound] if message.starts_with("the trait bound ") => self.conversion(&parse(bound)?),
            _ => {
                let (symbol, operands) = missing_operator(message, &quoted)?;
                self.operator(symbol, operands)
            }
        }
    }

    fn operator(&self, symbol: String, operands: [&str; 2]) -> Option<Instantiation> {
        let is_comparison = ["==", "<"].contains(&symbol.as_str());
        let borrows = match symbol.ends_with('=') {
            _ if is_comparison => ["&", "&"],
            true => ["&mut ", ""],
            false => ["", ""],
        };
        let operand = |at: usize| {
            let bare =
                if borrows[at].is_empty() { operands[at] } else { operands[at].trim_start_matches('&') };
            parse(&format!("{}{bare}", borrows[at]))
        };
        let call = self.call(Called::Operator(symbol), &[&operand(0)?, &operand(1)?])?;
        let has_class = call.arguments.iter().any(|ty| self.0.types().any(|(name, _)| ty.contains(name)));
        has_class.then_some(call)
    }

    /// The classes that an error is about. They may lack their methods and operators.
    pub fn incomplete_classes(&self, message: &str) -> Vec<String> {
        let is_other_error = message.starts_with("the trait bound ") || message.contains(NOT_INSTANTIATED);
        self.classes(message).into_iter().filter(|_| !is_other_error).collect()
    }

    /// The classes that an error quotes.
    pub fn classes(&self, message: &str) -> Vec<String> {
        let class =
            |text: &str| self.value(&parse(text.trim_start_matches("&mut ").trim_start_matches('&'))?);
        message.split('`').skip(1).step_by(2).filter_map(class).filter(|class| self.is_class(class)).collect()
    }

    fn is_class(&self, spelling: &str) -> bool {
        self.0.types().any(|(name, _)| name == spelling)
    }

    fn call(&self, of: Called, arguments: &[&Type]) -> Option<Instantiation> {
        let arguments = arguments.iter().flat_map(|ty| spread(ty)).map(|ty| self.argument(ty));
        Some(Instantiation { of, types: Vec::new(), arguments: arguments.collect::<Option<_>>()? })
    }

    fn conversion(&self, bound: &WherePredicate) -> Option<Instantiation> {
        let WherePredicate::Type(bound) = bound else { return None };
        let TypeParamBound::Trait(r#trait) = bound.bounds.first()? else { return None };
        let ((name, others), own) = (last(&r#trait.path)?, &bound.bounded_ty);
        let (target, source) = match (name.as_str(), &others[..]) {
            ("From" | "Convert", [source]) => (own, *source),
            ("Into" | "IntoRef", [target]) => (*target, own),
            _ => return None,
        };
        let class = self.value(target).filter(|class| self.is_class(class))?;
        let mut call = self.call(Called::Constructor(class), &[source])?;
        // A conversion takes an owner that it is given.
        if let (Type::Path(path), [argument]) = (source, &mut call.arguments[..]) {
            argument.extend(last(&path.path).filter(|(name, _)| name == "Owned").map(|_| " &&"));
        }
        Some(call)
    }

    fn argument(&self, ty: &Type) -> Option<String> {
        let Type::Reference(reference) = ty else { return self.value(ty) };
        let constness = if reference.mutability.is_some() { "" } else { "const " };
        Some(format!("{constness}{} &", self.value(&reference.elem)?))
    }

    fn value(&self, ty: &Type) -> Option<String> {
        let applied = |template: &str, types: Vec<&Type>| {
            let types: Vec<String> = types.into_iter().map(|ty| self.value(ty)).collect::<Option<_>>()?;
            Some(format!("{template}<{}>", types.join(", ")))
        };
        let path = match ty {
            Type::Slice(slice) => return applied("std::vector", vec![&slice.elem]),
            Type::Tuple(tuple) if tuple.elems.len() == 2 => {
                return applied("std::pair", tuple.elems.iter().collect());
            }
            Type::Tuple(tuple) => return applied("std::tuple", tuple.elems.iter().collect()),
            Type::Path(path) => &path.path,
            _ => return None,
        };
        let (name, types) = last(path)?;
        let find = |table: &[(&str, &'static str)]| {
            table.iter().find(|(rust, _)| *rust == name).map(|(_, cxx)| *cxx)
        };
        match (name.as_str(), &types[..]) {
            ("Owned", [class]) => self.value(class),
            ("str" | "BStr" | "BString", []) => Some("std::string".to_owned()),
            (_, []) => find(&NUMBERS).map(str::to_owned).or_else(|| self.class(path)),
            _ => applied(find(&CONTAINERS)?, types),
        }
    }

    /// rustc shortens a path where that is not ambiguous.
    fn class(&self, path: &syn::Path) -> Option<String> {
        let written = path.segments.iter().map(|it| it.ident.to_string().trim_start_matches("r#").to_owned());
        let written = Vec::from_iter(written.filter(|name| name != "__bindings"));
        let shared =
            |path: &[String]| path.iter().rev().zip(written.iter().rev()).take_while(|(a, b)| a == b).count();
        let (name, _) =
            self.0.types().filter(|(_, path)| shared(path) > 0).max_by_key(|(_, path)| shared(path))?;
        Some(name.clone())
    }
}
