//! A quick printer for large bindings, where parsing them for a pretty one would take minutes.
//!
//! It lays tokens out as rustfmt mostly would, from their neighbours alone.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

use super::file::path_start;

/// A list that is longer gets a line for each element.
const LONGEST_LIST: usize = 72;

const INDENT: &str = "    ";

/// What the last token means for the space before the next.
#[derive(Clone, Copy, PartialEq)]
enum After {
    /// Nothing may come between, as after `::` or an opening bracket.
    Glue,
    /// A name, a literal or a closing bracket.
    Operand,
    /// A keyword or a binary operator.
    Operator,
    /// The next token starts a line.
    Line,
}

/// Prints the tokens between one pair of brackets.
struct Printer<'p> {
    text: &'p mut String,
    here: &'p [String],
    depth: usize,
    is_block: bool,
    after: After,
    open_angles: usize,
    is_in_closure_head: bool,
    /// Where each element of a list ends.
    commas: Vec<usize>,
}

/// Appends items as they would stand in the module `here`, indented by `depth`.
pub fn print(text: &mut String, tokens: TokenStream, here: &[String], depth: usize) {
    if !tokens.is_empty() {
        Printer::new(text, here, depth, true).tokens(tokens);
        text.push('\n');
    }
}

impl<'p> Printer<'p> {
    fn new(text: &'p mut String, here: &'p [String], depth: usize, is_block: bool) -> Self {
        let after = if is_block { After::Line } else { After::Glue };
        Self {
            text,
            here,
            depth,
            is_block,
            after,
            open_angles: 0,
            is_in_closure_head: false,
            commas: Vec::new(),
        }
    }

    fn tokens(&mut self, tokens: TokenStream) {
        let trees = Vec::from_iter(tokens);
        let mut rest = &trees[..];
        while let [tree, after @ ..] = rest {
            rest = after;
            match (tree, after) {
                (TokenTree::Punct(mark), [TokenTree::Group(attribute), after @ ..])
                    if mark.as_char() == '#' =>
                {
                    self.attribute(attribute);
                    rest = after;
                }
                (TokenTree::Punct(mark), _) => {
                    let (mut operator, mut last) = (String::from(mark.as_char()), mark);
                    while let (Spacing::Joint, [TokenTree::Punct(next), after @ ..]) = (last.spacing(), rest)
                        && continues(&operator, next.as_char())
                    {
                        operator.push(next.as_char());
                        (last, rest) = (next, after);
                    }
                    self.operator(&operator);
                }
                (TokenTree::Group(group), _) => self.group(group, after.first()),
                (TokenTree::Ident(root), _) if root == "__root" => {
                    let (start, skipped) = path_start(after, self.here);
                    self.tokens(start);
                    rest = &after[skipped..];
                }
                (word, _) => {
                    let (word, is_lifetime) = (word.to_string(), self.text.ends_with('\''));
                    self.write(
                        &word,
                        true,
                        if is_lifetime || is_keyword(&word) { After::Operator } else { After::Operand },
                    );
                }
            }
        }
    }

    fn write(&mut self, token: &str, is_spaced: bool, after: After) {
        match std::mem::replace(&mut self.after, after) {
            After::Line => self.start_line(),
            After::Operand | After::Operator if is_spaced => self.text.push(' '),
            _ => {}
        }
        self.text.push_str(token);
    }

    fn start_line(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        for _ in 0..self.depth {
            self.text.push_str(INDENT);
        }
    }

    fn operator(&mut self, operator: &str) {
        let follows_operand = self.after == After::Operand;
        let (is_spaced, after) = match operator {
            "," if self.open_angles > 0 || self.is_in_closure_head => (false, After::Operator),
            "," | ";" if self.is_block => (false, After::Line),
            "," | ";" | ":" => (false, After::Operator),
            "." => (false, After::Glue),
            "::" | "!" | ".." => (!follows_operand, After::Glue),
            "<" => (!follows_operand && !self.text.ends_with("impl"), After::Glue),
            ">" => (false, After::Operand),
            "?" if follows_operand => (false, After::Operand),
            "|" if self.is_in_closure_head => (false, After::Operator),
            "'" => (true, After::Glue),
            "&" | "&&" | "*" | "-" | "?" | "|" if !follows_operand => (true, After::Glue),
            _ => (true, After::Operator),
        };
        // `<-` would be one token.
        if operator == "-" && self.text.ends_with('<') {
            self.text.push(' ');
        }
        self.write(operator, is_spaced, after);
        match operator {
            "<" => self.open_angles += 1,
            ">" => self.open_angles = self.open_angles.saturating_sub(1),
            ";" => self.open_angles = 0,
            "|" => self.is_in_closure_head = after == After::Glue,
            "," if self.open_angles == 0 && !self.is_in_closure_head => self.commas.push(self.text.len()),
            _ => {}
        }
    }

    fn attribute(&mut self, attribute: &Group) {
        let after = if self.is_block { After::Line } else { After::Operator };
        if let Some(line) = doc_line(attribute).filter(|_| self.is_block) {
            self.after = After::Line;
            return self.write(&format!("///{line}"), true, after);
        }
        self.write("#", true, After::Glue);
        self.group(attribute, None);
        self.after = after;
    }

    fn group(&mut self, group: &Group, next: Option<&TokenTree>) {
        let (open, close) = match group.delimiter() {
            Delimiter::None => return self.tokens(group.stream()),
            Delimiter::Brace => return self.block(group.stream(), next),
            Delimiter::Bracket => ("[", ']'),
            Delimiter::Parenthesis => ("(", ')'),
        };
        self.write(open, self.after == After::Operator, After::Operand);
        let start = self.text.len();
        let mut inner = Printer::new(self.text, self.here, self.depth, false);
        inner.tokens(group.stream());
        let commas = inner.commas;
        if !commas.is_empty() && self.text.len() - start > LONGEST_LIST {
            let list = self.text.split_off(start);
            let ends = commas.iter().map(|end| end - start).chain([list.len()]);
            let bounds = Vec::from_iter([0].into_iter().chain(ends));
            for element in
                bounds.windows(2).map(|it| list[it[0]..it[1]].trim_start()).filter(|it| !it.is_empty())
            {
                self.start_line();
                self.text.push_str(INDENT);
                self.text.push_str(&element.replace('\n', "\n    "));
            }
            self.start_line();
        } else if commas.len() > 1 && self.text.ends_with(',') {
            self.text.pop();
        }
        self.text.push(close);
    }

    fn block(&mut self, inside: TokenStream, next: Option<&TokenTree>) {
        self.write("{", true, After::Operand);
        if !inside.is_empty() {
            Printer::new(self.text, self.here, self.depth + 1, true).tokens(inside);
            self.start_line();
        }
        self.text.push('}');
        let goes_on = match next {
            Some(TokenTree::Punct(mark)) => ",;.?=".contains(mark.as_char()),
            Some(TokenTree::Ident(word)) => word == "else" || word == "as",
            _ => false,
        };
        if self.is_block && !goes_on {
            (self.after, self.open_angles) = (After::Line, 0);
        }
    }
}

/// Whether a mark that touches an operator is part of it.
fn continues(operator: &str, mark: char) -> bool {
    match mark {
        '=' => !matches!(operator, "'" | "," | ";" | "==" | "::" | "?"),
        '>' => matches!(operator, "-" | "=" | ">"),
        '.' => matches!(operator, "." | ".."),
        ':' | '<' | '&' | '|' => operator.len() == 1 && operator.starts_with(mark),
        _ => false,
    }
}

fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "as" | "const"
            | "dyn"
            | "else"
            | "for"
            | "if"
            | "impl"
            | "in"
            | "let"
            | "match"
            | "move"
            | "mut"
            | "pub"
            | "return"
            | "use"
            | "where"
    )
}

/// The text of `#[doc = ".."]`, if a comment can say the same.
fn doc_line(attribute: &Group) -> Option<String> {
    let [TokenTree::Ident(name), _, TokenTree::Literal(text)] = &Vec::from_iter(attribute.stream())[..]
    else {
        return None;
    };
    let quoted = Some(text.to_string()).filter(|_| name == "doc")?;
    let (mut rest, mut line) = (quoted.strip_prefix('"')?.strip_suffix('"')?, String::new());
    while let Some((before, escaped)) = rest.split_once('\\') {
        rest = escaped.strip_prefix(['\\', '"', '\''])?;
        line.extend([before, &escaped[..1]]);
    }
    Some(line + rest).filter(|line| line.is_empty() || line.starts_with(' '))
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::*;

    fn printed(item: &TokenStream) -> String {
        let mut text = String::new();
        print(&mut text, item.clone(), &["outer".to_owned()], 0);
        text
    }

    #[test]
    fn it_prints_the_same_tokens_as_the_pretty_way() {
        let item = quote! {
            #[doc = "a ; __root :: b { \" }"]
            #[doc = " \\* \"\n"]
            #[doc = " \\* \""]
            pub fn r#type<'a>(x: &'a [u8; 2], y: __root::outer::Thing) -> __root::other::f64_ {
                let z: Option<<A as B>::C> = - -1.5 as i8 >> 1; x.0.1; __root::outer::inner::go(&&z);
                if a < -1 && b >= 2 || !c { d |= 1 << 3 } else { match e { 0..=1 => |f, g| f | g, _ => || 1 } }
            }
        };
        let parsed = |tokens| prettyplease::unparse(&syn::parse2(tokens).unwrap());
        let relative = super::super::file::relative(item.clone(), &["outer".to_owned()]);
        assert_eq!(parsed(printed(&item).parse().unwrap()), parsed(relative));
    }

    #[test]
    fn it_reads_as_if_formatted() {
        let item = quote! {
            impl<'a> Tensor<'a> {
                #[doc = " Adds."]
                #[inline]
                pub fn add<M>(&self, other: impl ::pontoon::Fits<&'a Tensor, M>, alpha: *mut ::core::ffi::c_void) -> R<()> {
                    let out = run(&mut *other, [1, 2]).map(|value| !value)?;
                    out
                }
            }
        };
        let expected = "\
impl<'a> Tensor<'a> {
    /// Adds.
    #[inline]
    pub fn add<M>(
        &self,
        other: impl ::pontoon::Fits<&'a Tensor, M>,
        alpha: *mut ::core::ffi::c_void
    ) -> R<()> {
        let out = run(&mut *other, [1, 2]).map(|value| !value)?;
        out
    }
}
";
        assert_eq!(printed(&item), expected);
    }
}
