//! What a caller relies on, read from the text of a report's entry.

/// The Rust form of a declaration, less what no caller can tell: the names of parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    pub path: String,
    /// What kind of item it is, and its types.
    shape: String,
    is_unsafe: bool,
}

impl Form {
    pub fn new(rust: &str) -> Self {
        let safe = rust.strip_prefix("unsafe ").unwrap_or(rust);
        let keywords = ["fn ", "const ", "safe ", "static ", "mut ", "struct ", "type ", "trait "];
        let item = keywords.iter().fold(safe, |rest, keyword| rest.strip_prefix(keyword).unwrap_or(rest));
        let end = if item.starts_with("impl ") { None } else { item.find(['(', '<', ' ']) };
        let path = item[..end.unwrap_or(item.len())].trim_end_matches(':');
        let shape = safe[..safe.len() - item.len()].to_owned() + &without_param_names(&item[path.len()..]);
        Self { path: path.to_owned(), shape, is_unsafe: safe.len() < rust.len() }
    }

    /// The same item under another name.
    pub fn renamed(&self, path: &str) -> Self {
        Self { path: path.to_owned(), ..self.clone() }
    }

    /// Whether code that was written for `old` compiles with this.
    pub fn serves(&self, old: &Self) -> bool {
        self.path == old.path && self.shape == old.shape && (old.is_unsafe || !self.is_unsafe)
    }

    /// Whether it is a struct's field, as opposed to a method that reads one.
    pub fn is_public_field(&self) -> bool {
        self.shape.starts_with(": ")
    }
}

fn without_param_names(text: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || "_#".contains(letter);
    let mut kept = String::new();
    for piece in text.split_inclusive(": ") {
        let before_name = piece.strip_suffix(": ").map(|named| named.trim_end_matches(is_word));
        kept += before_name.filter(|it| it.ends_with('(') || it.ends_with(", ")).unwrap_or(piece);
    }
    kept
}

/// The parameters of a C++ signature that have defaults, without the defaults. A builder sets them by name.
pub fn optional_params(signature: &str) -> Vec<&str> {
    let mut params = Vec::new();
    // Only brackets around a default's `=` matter, so each is read backwards from there.
    for (end, _) in signature.match_indices(" = ") {
        let mut depth = 0;
        let is_start = |letter: char| {
            depth += i32::from(")>]".contains(letter)) - i32::from("(<[".contains(letter));
            depth < 0 || depth == 0 && letter == ','
        };
        params.extend(signature[..end].rfind(is_start).map(|start| signature[start + 1..end].trim()));
    }
    params
}

/// A parameter without namespaces and spaces. Libraries respell `lib::string_view` as `std::string_view`,
/// and a report has only the C++ spelling of an optional parameter.
pub fn unqualified(param: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let pieces = param
        .split_inclusive("::")
        .map(|it| it.strip_suffix("::").map_or(it, |it| it.trim_end_matches(is_word)));
    pieces.flat_map(str::split_whitespace).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn serves(new: &str, old: &str) -> bool {
        Form::new(new).serves(&Form::new(old))
    }

    #[test]
    fn the_path_of_each_kind_of_item() {
        for rust in ["unsafe fn a::b<'a>(x: &'a i32)", "a::b: i32", "static mut a::b: u8", "struct a::b(u32)"]
        {
            assert_eq!(Form::new(rust).path, "a::b", "{rust}");
        }
    }

    #[test]
    fn only_names_of_parameters_and_lost_unsafety_go_unnoticed() {
        assert!(serves("fn f(w: i32, r#in: a::B)", "unsafe fn f(x: i32, y: a::B)"));
        assert!(!serves("unsafe fn f(x: i32)", "fn f(x: i32)"));
        assert!(!serves("fn f(x: i64)", "fn f(x: i32)"));
        assert!(!serves("fn f() -> Result<i32>", "fn f() -> i32"));
        assert!(!serves("static N: i32", "const N: i32"));
    }

    #[test]
    fn optional_parameters_keep_their_whole_types() {
        let signature =
            "int f(int a, std::map<int, int> b = {{1, 2}}, bool c = 1 < 2, void (*d)(int, int) = 0)";
        assert_eq!(optional_params(signature), ["std::map<int, int> b", "bool c", "void (*d)(int, int)"]);
    }

    #[test]
    fn a_parameter_is_the_same_in_any_namespace() {
        assert_eq!(
            unqualified("const ::std::optional< ::std::view> &a"),
            unqualified("const optional<lib::view> &a")
        );
        assert_ne!(unqualified("lib::view a"), unqualified("lib::text a"));
    }

    proptest! {
        #[test]
        fn any_text_is_a_form_that_serves_itself(text in "(unsafe |fn |impl |: |, | = |[()<>:é a])*") {
            prop_assert!(serves(&text, &text));
            prop_assert!(optional_params(&text).len() <= text.matches(" = ").count());
        }
    }
}
