//! Turning C and C++ text into Rust identifiers.

pub fn is_primitive(name: &str) -> bool {
    "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize"
        .split(' ')
        .any(|it| it == name)
}

/// Adds words to a name. A trailing `_`, which marks an in-place function in some libraries, stays last.
pub fn extend(name: &str, words: &[String]) -> String {
    let stem = if name.starts_with("__") { name } else { name.trim_end_matches('_') };
    let added: String = words.iter().map(|word| format!("_{}", word.trim_matches('_'))).collect();
    shortened(format!("{stem}{added}{}", &name[stem.len()..]))
}

/// The start and a hash of a very long name. Rustdoc names a file after each item, and a file name has 255 bytes.
pub fn shortened(name: String) -> String {
    if name.len() <= 160 {
        return name;
    }
    let start: String = name.char_indices().take_while(|&(at, _)| at < 64).map(|it| it.1).collect();
    format!("{}_{:08x}", start.trim_end_matches('_'), xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32)
}

/// How much of a type's spelling becomes words.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    /// `const ns::Tray &` is `Tray`.
    Name,
    /// It is `const_Tray_ref`.
    Qualifiers,
    /// It is `const_ns_Tray_ref`.
    Namespaces,
}

pub fn of_type(spelling: &str) -> Vec<String> {
    of_type_in(spelling, Detail::Name)
}

/// The words of a template argument, where `const int` and `int` are different types.
pub fn of_argument(spelling: &str) -> Vec<String> {
    of_type_in(spelling, Detail::Qualifiers)
}

pub fn of_type_in(spelling: &str, detail: Detail) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), spelling);
    while let Some(first) = rest.chars().next() {
        let word_len =
            rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
        let (token, after) =
            rest.split_at(if rest.starts_with("&&") { 2 } else { word_len.max(first.len_utf8()) });
        let word = match token {
            "struct" | "class" | "union" | "enum" | "typename" | "restrict" | "__restrict" => "",
            "const" | "volatile" | "&" | "&&" if detail == Detail::Name => "",
            _ if after.starts_with("::") && detail < Detail::Namespaces => "",
            "*" | "[" => "ptr",
            "&" => "ref",
            "&&" => "rvalue",
            "-" => "minus",
            _ if word_len > 0 => token,
            _ => "",
        };
        words.extend((!word.is_empty()).then(|| word.to_owned()));
        rest = after;
    }
    words
}

/// The name of an operator's function. `arity` counts the object.
pub fn of_operator(symbol: &str, arity: usize) -> String {
    const BINARY: [(&str, &str); 10] = [
        ("+", "add"),
        ("-", "sub"),
        ("*", "mul"),
        ("/", "div"),
        ("%", "rem"),
        ("&", "bitand"),
        ("|", "bitor"),
        ("^", "bitxor"),
        ("<<", "shl"),
        (">>", "shr"),
    ];
    let binary = |symbol| BINARY.iter().find(|it| it.0 == symbol).map(|it| it.1);
    let word = match (symbol, arity) {
        ("+", 1) => "pos",
        ("-", 1) => "neg",
        ("*", 1) => "deref",
        ("&", 1) => "address",
        ("++", 1) => "inc",
        ("--", 1) => "dec",
        ("++", _) => "post_inc",
        ("--", _) => "post_dec",
        ("!", _) => "not",
        ("~", _) => "bitnot",
        ("=", _) => "assign",
        ("==", _) => "eq",
        ("!=", _) => "ne",
        ("<", _) => "lt",
        ("<=", _) => "le",
        (">", _) => "gt",
        (">=", _) => "ge",
        ("<=>", _) => "cmp",
        ("&&", _) => "and",
        ("||", _) => "or",
        ("[]", _) => "index",
        ("()", _) => "call",
        ("->", _) => "arrow",
        ("->*", _) => "arrow_member",
        (",", _) => "comma",
        _ => match (binary(symbol), symbol.strip_suffix('=').and_then(binary)) {
            (Some(word), _) => word,
            (_, Some(word)) => return format!("op_{word}_assign"),
            _ => return extend("op", &of_type(symbol)),
        },
    };
    format!("op_{word}")
}
