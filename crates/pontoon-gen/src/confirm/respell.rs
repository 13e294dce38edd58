//! A default argument's tokens, made to mean in a wrapper what they mean at their declaration.
//!
//! ```cpp
//! struct Derived : Base {
//!     static int total(int n = size + Base::size);   // Derived::size + ::Base::size
//! };
//! ```

use std::cell::OnceCell;
use std::collections::HashSet;

use pontoon_shim::check::tokens::{self, is_word};

use crate::model::ir::*;

/// The words of C++ that an expression can have.
const KEYWORDS: &str = "alignof and and_eq auto bitand bitor bool char char8_t char16_t char32_t class compl const \
    const_cast constexpr decltype delete double dynamic_cast else enum false float if int long mutable new noexcept \
    not not_eq nullptr operator or or_eq reinterpret_cast return short signed sizeof static_cast struct template \
    throw true typeid typename union unsigned void volatile wchar_t xor xor_eq";

pub struct Respeller<'r> {
    api: &'r Api,
    /// The qualified names of all constants and enumerators.
    constants: OnceCell<HashSet<&'r str>>,
}

/// Whether the token at `at` is looked up in the scope of the declaration.
fn starts_name(tokens: &[&str], at: usize) -> bool {
    !matches!(tokens[..at], [.., "::" | "." | "->" | "template"])
}

/// The positions of the identifiers that name a declaration by themselves, or with qualifiers.
fn names(tokens: &[&str]) -> Vec<usize> {
    let is_name = |&at: &usize| {
        let is_member = matches!(tokens[..at], [.., "." | "->"]);
        is_word(tokens[at]) && !is_member && !KEYWORDS.split(' ').any(|keyword| keyword == tokens[at])
    };
    (0..tokens.len()).filter(is_name).collect()
}

impl<'r> Respeller<'r> {
    pub fn new(api: &'r Api) -> Self {
        Self { api, constants: OnceCell::new() }
    }

    /// The expression for a wrapper, and the tokens that it was made from.
    ///
    /// `expanded` is the compiler's word. The tokens as `written` are given if they still expand to that, and are
    /// preferred: their macros may expand to something else for the next compiler, or in the next patch release.
    pub fn respell(
        &self,
        function: &Function,
        at: usize,
        source: &DefaultSource,
        written: Option<Vec<&str>>,
        expanded: &[&str],
    ) -> Option<(Respelled, String)> {
        let printed = function.params[at].default.as_ref().map_or("", |default| &default.written);
        let found = names(expanded)
            .into_iter()
            .map(|at| Some((at, self.meaning(function, source, printed, expanded, at)?)));
        let meanings: Vec<(usize, Meaning)> =
            found.collect::<Option<Vec<_>>>()?.into_iter().filter_map(|(at, it)| Some((at, it?))).collect();

        let is_macro = |word: &str| self.api.macro_names.contains(word);
        if let Some(written) = written.filter(|tokens| tokens != expanded && !tokens.concat().contains('$')) {
            // Macros may stand for anything but the names that need a scope.
            let needs_scope = |&at: &usize| meanings.iter().any(|(other, _)| expanded[*other] == written[at]);
            let own: Vec<usize> = names(&written).into_iter().filter(needs_scope).collect();
            let is_same = |(&at, (other, _)): (&usize, &(usize, Meaning))| {
                let is_alike = starts_name(&written, at) == starts_name(expanded, *other);
                written[at] == expanded[*other] && is_alike && !is_macro(written[at])
            };
            if own.len() == meanings.len() && own.iter().zip(&meanings).all(is_same) {
                let moved = own.into_iter().zip(meanings.iter().map(|it| it.1.clone())).collect();
                return Some((replace(&written, moved)?, tokens::join(&written)));
            }
        }
        let mut respelled = replace(expanded, meanings)?;
        respelled.hidden = expanded.iter().copied().filter(|word| is_macro(word)).map(Into::into).collect();
        Some((respelled, tokens::join(expanded)))
    }

    /// What has to stand for the name at `at`, if anything. The outer `None` is for a name that is not understood.
    fn meaning(
        &self,
        function: &Function,
        source: &DefaultSource,
        printed: &str,
        tokens: &[&str],
        at: usize,
    ) -> Option<Option<Meaning>> {
        let word = tokens[at];
        let known: Vec<&Meaning> =
            source.references.iter().filter(|it| it.0 == word).map(|it| &it.1).collect();
        let uses: Vec<usize> = names(tokens).into_iter().filter(|&other| tokens[other] == word).collect();
        let meaning = match known.first() {
            Some(_) if known.len() == uses.len() => {
                Some(known[uses.iter().position(|&other| other == at)?].clone())
            }
            Some(&first) if known.iter().all(|other| *other == first) => Some(first.clone()),
            _ => None,
        };
        match meaning {
            Some(Meaning::Qualified(_)) | None if !starts_name(tokens, at) => Some(None),
            // What the compiler has built in.
            None if word.starts_with("__") || word.starts_with("_Float") => Some(None),
            None if !tokens::split(printed).contains(&word) => {
                self.constant(&function.head.scope, word).map(Some)
            }
            meaning => meaning.map(Some),
        }
    }

    /// Looks up a constant that stands only in the branch which libclang has not read.
    fn constant(&self, scope: &Scope, word: &str) -> Option<Meaning> {
        let api = self.api;
        let constants = self.constants.get_or_init(|| {
            let enumerators = api.enums.iter().flat_map(|it| &it.enumerators).map(|it| &it.head);
            let variables = api.variables.iter().filter(|it| !it.is_macro).map(|it| &it.head);
            enumerators.chain(variables).map(|head| head.qualified.as_str()).collect()
        });
        let enclosing = std::iter::successors(scope.record, |&id| api[id].head.scope.record);
        let classes = enclosing.flat_map(|id| [id].into_iter().chain(api.ancestors(id)));
        let classes =
            classes.map(|id| (format!("{}::", api[id].head.qualified), format!("{}::", api[id].spelling)));
        let namespaces = (0..=scope.namespaces.len()).rev().map(|depth| {
            let path: String = scope.namespaces[..depth].iter().map(|name| format!("{name}::")).collect();
            (path.clone(), format!("::{path}"))
        });
        let (_, spelled) =
            classes.chain(namespaces).find(|(path, _)| constants.contains(&*format!("{path}{word}")))?;
        Some(Meaning::Qualified(spelled + word))
    }
}

/// The tokens with their `meanings` put in.
fn replace(tokens: &[&str], meanings: Vec<(usize, Meaning)>) -> Option<Respelled> {
    // A wrapper's text has a use of its own for `$`.
    let escaped = |token: &&str| match token.contains('$') {
        true if token.contains("R\"") || is_word(token) => None,
        _ => Some(token.replace('$', "\\044")),
    };
    let mut parts = tokens.iter().map(escaped).collect::<Option<Vec<String>>>()?;
    let mut private_members = Vec::new();
    for (at, meaning) in meanings {
        if !matches!(meaning, Meaning::Qualified(_)) {
            let mut start = at;
            while let [before @ .., "::"] = &tokens[..start] {
                start -= match before.last() {
                    Some(&">") => return None,
                    Some(_) if names(before).last() == Some(&(start - 2)) => 2,
                    _ => 1,
                };
            }
            parts[start..at].fill(String::new());
        }
        parts[at] = match meaning {
            Meaning::Qualified(text) | Meaning::Exact(text) => text,
            Meaning::Private(member) => {
                private_members.push(member);
                format!("${}", private_members.len() - 1)
            }
        };
    }
    parts.retain(|part| !part.is_empty());
    Some(Respelled { expression: tokens::join(&parts), private_members, hidden: Vec::new() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelled(written: &str, expanded: &str, references: &[(&str, Meaning)]) -> Option<String> {
        let api = Api { macro_names: ["N".to_owned(), "K".to_owned()].into(), ..Api::default() };
        let callee = Callee::Named("f".into());
        let mut function = Function::new(
            Head::default(),
            FunctionKind::Free,
            Origin::Declared,
            TypeKind::Void.into(),
            callee,
        );
        let default = Some(DefaultArg { written: expanded.into(), source: None, respelled: None });
        function.params.push(Param {
            name: "n".into(),
            ty: TypeKind::Void.into(),
            spelling: String::new(),
            default,
        });
        let references =
            references.iter().map(|(name, meaning)| ((*name).to_owned(), meaning.clone())).collect();
        let source = DefaultSource { place: Location::default(), tokens: written.into(), references };
        let made = Respeller::new(&api).respell(
            &function,
            0,
            &source,
            Some(tokens::split(written)),
            &tokens::split(expanded),
        );
        made.map(|(respelled, _)| respelled.expression.replace(' ', ""))
    }

    fn qualified(text: &str) -> Meaning {
        Meaning::Qualified(text.into())
    }

    #[test]
    fn each_use_of_a_name_has_its_own_meaning() {
        let text = "k + B::k + a.k + \"k$0\"[0]";
        let references = [
            ("k", qualified("D::k")),
            ("k", qualified("B::k")),
            ("B", qualified("::B")),
            ("a", qualified("::a")),
        ];
        assert_eq!(respelled(text, text, &references).unwrap(), "D::k+::B::k+::a.k+\"k\\0440\"[0]");
    }

    #[test]
    fn a_macro_stays_unless_it_hides_a_name() {
        let references = [("k", qualified("D::k"))];
        assert_eq!(respelled("N + k", "5 + k", &references).unwrap(), "N+D::k");
        assert_eq!(respelled("N + K", "5 + k", &references).unwrap(), "5+D::k");
    }

    #[test]
    fn an_exact_function_replaces_its_qualifiers_and_an_unknown_name_gives_nothing() {
        let references = [("g", Meaning::Exact("(G)".into())), ("ns", qualified("::ns"))];
        assert_eq!(respelled("1 + ns::g(2)", "1 + ns::g(2)", &references).unwrap(), "1+(G)(2)");
        assert_eq!(respelled("h(2)", "h(2)", &references), None);
    }
}
