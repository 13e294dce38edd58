//! Finding default arguments and short bodies in a preprocessor's output.
//!
//! No expression of C++ asks for either, so the compiler's word on one is its tokens. This is no
//! parser: it may take other things for declarations, which nobody then looks for.

use std::ops::Range;

use super::tokens::{Token, is_word, join};

/// A function's declaration that gives some default.
#[derive(Debug)]
pub struct Declaration<'d> {
    /// The names of the namespaces and classes around it.
    pub scope: Vec<&'d str>,
    /// The function's own name.
    pub name: String,
    /// The name of its file.
    pub file: &'d str,
    /// The line of its name.
    pub line: u32,
    /// The tokens of its parameters, without their defaults.
    pub params: Vec<&'d str>,
    /// The default of each parameter, which is empty if there is none.
    pub defaults: Vec<Vec<&'d str>>,
}

impl Declaration<'_> {
    /// The name with its scope.
    pub fn path(&self) -> String {
        self.scope.iter().map(|outer| format!("{outer}::")).collect::<String>() + &self.name
    }
}

/// What can stand between `class` and the class's name.
const ATTRIBUTES: [&str; 4] = ["__attribute__", "__attribute", "alignas", "__declspec"];

/// A function whose body is one short statement.
#[derive(Debug)]
pub struct ShortBody<'d> {
    /// Its name.
    pub name: Token<'d>,
    /// The scopes around it, then its tokens from the qualified name to the closing brace.
    pub text: String,
    /// What stands between the name and the body.
    pub signature: Vec<&'d str>,
    /// What stands between the braces.
    pub statement: Vec<&'d str>,
}

/// `this -> x = x ;`
const LONGEST_STATEMENT: usize = 6;

/// Calls `visit` for each group in brackets that lies outside the bodies of functions. It gets the scopes, the
/// position where the declaration starts, and the group's positions, its brackets included.
fn each_group<'d>(texts: &[&'d str], mut visit: impl FnMut(&[Vec<&'d str>], usize, Range<usize>)) {
    let (mut scopes, mut start, mut at) = (Vec::<Vec<&str>>::new(), 0, 0);
    while at < texts.len() {
        let mut next = at + 1;
        match texts[at] {
            "{" => match scope_opened_by(&texts[start..at]) {
                Some(names) => scopes.push(names),
                None => next = after_group(texts, at),
            },
            "}" => _ = scopes.pop(),
            "(" | "[" => next = after_group(texts, at),
            _ => {}
        }
        if next > at + 1 {
            visit(&scopes, start, at..next);
        }
        if matches!(texts[at], "{" | "}" | ";") {
            start = next;
        }
        at = next;
    }
}

/// Every declaration with a default.
pub fn find<'d>(tokens: &[Token<'d>]) -> Vec<Declaration<'d>> {
    let (texts, mut found) = (Vec::from_iter(tokens.iter().map(|token| token.text)), Vec::new());
    each_group(&texts, |scopes, start, group| {
        let inside = &texts[group.start + 1..group.end - 1];
        let has_default = texts[group.start] == "(" && inside.contains(&"=");
        let Some((name, place)) = name_at_end(&texts[start..group.start]).filter(|_| has_default) else {
            return;
        };
        let (mut params, mut defaults) = (Vec::new(), Vec::new());
        for param in parameters(inside).into_iter().filter(|param| *param != ["..."]) {
            let equals = top_level(param).find(|&at| param[at] == "=");
            params.extend(param[..equals.unwrap_or(param.len())].iter().chain(&[","]));
            defaults.push(equals.map_or(Vec::new(), |at| param[at + 1..].to_vec()));
        }
        let Token { file, line, .. } = tokens[start + place];
        found.push(Declaration { scope: scopes.concat(), name, file, line, params, defaults });
    });
    found
}

/// Every function that may do nothing but return or assign a field.
pub fn short_bodies<'d>(tokens: &[Token<'d>]) -> Vec<ShortBody<'d>> {
    let (texts, mut found) = (Vec::from_iter(tokens.iter().map(|token| token.text)), Vec::new());
    each_group(&texts, |scopes, start, body| {
        if texts[body.start] != "{" || body.len() > LONGEST_STATEMENT + 2 {
            return;
        }
        let head = &texts[start..body.start];
        let is_name = |&at: &usize| {
            is_word(head[at]) && !ATTRIBUTES.contains(&head[at]) && head.get(at + 1) == Some(&"(")
        };
        let Some(name) = top_level(head).find(is_name) else { return };
        let qualifiers = head[..name].rchunks_exact(2).take_while(|pair| pair[1] == "::").count();
        found.push(ShortBody {
            name: tokens[start + name],
            text: join(&[&scopes.concat(), &texts[start + name - 2 * qualifiers..body.end]].concat()),
            signature: head[name + 1..].to_vec(),
            statement: texts[body.start + 1..body.end - 1].to_vec(),
        });
    });
    found
}

/// The position after the bracket that closes the one at `open`.
fn after_group(texts: &[&str], open: usize) -> usize {
    let mut depth = 0;
    let closes = |text: &&str| {
        depth += i32::from(matches!(*text, "(" | "[" | "{")) - i32::from(matches!(*text, ")" | "]" | "}"));
        depth == 0
    };
    texts[open..].iter().position(closes).map_or(texts.len(), |close| open + close + 1)
}

/// The positions of the tokens that are not inside brackets.
fn top_level<'t>(texts: &'t [&str]) -> impl Iterator<Item = usize> + 't {
    let after = |&at: &usize| match *texts.get(at)? {
        "(" | "[" | "{" => Some(after_group(texts, at)),
        _ => Some(at + 1),
    };
    std::iter::successors(Some(0), after).take_while(|&at| at < texts.len())
}

/// The names that a `{` after these tokens adds to the scope. `None` if it opens a body or an initializer.
fn scope_opened_by<'d>(head: &[&'d str]) -> Option<Vec<&'d str>> {
    let outer: Vec<&str> = top_level(head).map(|at| head[at]).collect();
    let names =
        |from: usize| outer[from..].iter().copied().filter(|it| is_word(it) && !ATTRIBUTES.contains(it));
    if let Some(at) = outer.iter().position(|text| *text == "namespace") {
        return Some(names(at + 1).filter(|word| *word != "inline").collect());
    }
    if outer.last().is_some_and(|last| last.starts_with('"')) {
        return Some(Vec::new());
    }
    // The `class` of a template's parameter follows `<` or a comma.
    let is_key = |&at: &usize| {
        matches!(outer[at], "class" | "struct" | "union") && (at == 0 || !matches!(outer[at - 1], "<" | ","))
    };
    let key = (0..outer.len()).rfind(is_key)?;
    let first = names(key + 1).next().unwrap_or("");
    // `class Outer::Inner {` is inside both.
    let chain = outer[key + 1..].iter().copied().skip_while(|text| *text != first).collect::<Vec<_>>();
    let inner = chain.get(1..).unwrap_or_default().chunks_exact(2).take_while(|pair| pair[0] == "::");
    Some([first].into_iter().chain(inner.map(|pair| pair[1])).collect())
}

/// The function's name that the tokens before a `(` end with, and its position.
fn name_at_end(head: &[&str]) -> Option<(String, usize)> {
    let last = head.len().checked_sub(1)?;
    match head {
        [.., "operator", "(", ")"] | [.., "operator", "[", "]"] => {
            Some((head[last - 2..].concat(), last - 2))
        }
        // Parentheses keep a macro such as `max` away.
        [.., "(", name, ")"] => Some(((*name).to_owned(), last - 1)),
        [.., name] if is_word(name) => Some(((*name).to_owned(), last)),
        _ => None,
    }
}

/// Splits at the commas that are inside no brackets and no template's arguments.
fn parameters<'l, 'd>(list: &'l [&'d str]) -> Vec<&'l [&'d str]> {
    let outer: Vec<usize> = top_level(list).collect();
    let (mut params, mut start, mut next) = (Vec::new(), 0, 0);
    while let Some(&at) = outer.get(next) {
        if list[at] == "," {
            params.push(&list[std::mem::replace(&mut start, at + 1)..at]);
        } else if list[at] == "<" {
            // In `bool b = x < y, int c = 3` no `>` comes before the next default.
            let mut depth = 0;
            let mut ahead = outer[next..].iter().map(|&at| list[at]).take_while(|text| *text != "=");
            let close = ahead.position(|text| {
                depth += i32::from(text == "<") - i32::from(text == ">");
                depth == 0
            });
            next += close.unwrap_or(0);
        }
        next += 1;
    }
    params.push(&list[start..]);
    params
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;

    fn found(text: &str) -> Vec<String> {
        let show = |it: &Declaration| {
            let defaults: Vec<String> = it.defaults.iter().map(|default| default.concat()).collect();
            format!("{}({})", it.path(), defaults.join("|"))
        };
        find(&tokens::read(text, |_| true)).iter().map(show).collect()
    }

    #[test]
    fn scopes_are_followed_and_bodies_skipped() {
        let text = r#"namespace a::b { extern "C++" { template <class T = int> class __attribute__((x)) C final : D<T> {
            public: C(int n = 1) : m{2} { for (int i = 0;;) g(i = 3); }
            int operator()(int, char c = ')') const; struct In; }; }
            struct C::In { int (max)(int n = 4, ...); }; } void f(int n = 5);"#;
        assert_eq!(
            found(text),
            ["a::b::C::C(1)", "a::b::C::operator()(|')')", "a::b::C::In::max(4)", "f(5)"]
        );
    }

    #[test]
    fn a_short_body_comes_with_its_scope_and_signature() {
        let text = "namespace a { class C { public: __attribute__((pure)) int x() const { return x_; }
            int y() { ++n; return this->y_; } }; inline void C::set(int x) { this->x_ = x; } }";
        let found = Vec::from_iter(short_bodies(&tokens::read(text, |_| true)).into_iter().map(|it| it.text));
        assert_eq!(found, ["a C x ( ) const { return x_ ; }", "a C :: set ( int x ) { this -> x_ = x ; }"]);
    }

    #[test]
    fn a_comma_among_template_arguments_does_not_end_a_parameter() {
        let text =
            "void f(map<int, int> m = map<int, vector<int>>(), bool b = x < y, vector<int> v = {1, 2});";
        assert_eq!(found(text), ["f(map<int,vector<int>>()|x<y|{1,2})"]);
    }
}
