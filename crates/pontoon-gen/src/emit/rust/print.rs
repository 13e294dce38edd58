//! A plain printer for very large bindings, where parsing them for a pretty one would take minutes.

use std::fmt::Write;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::file::path_start;

/// Appends the tokens as they would stand in the module `here`, a statement on each line.
pub fn print(text: &mut String, tokens: TokenStream, here: &[String], is_block: bool) {
    let trees: Vec<TokenTree> = tokens.into_iter().collect();
    let (mut at, mut is_attribute) = (0, false);
    while at < trees.len() {
        let tree = &trees[at];
        at += 1;
        match tree {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Brace => ("{\n", "}\n"),
                    Delimiter::Bracket if is_attribute => ("[", "]\n"),
                    Delimiter::Bracket => ("[", "] "),
                    Delimiter::Parenthesis => ("(", ") "),
                    Delimiter::None => ("", ""),
                };
                text.push_str(open);
                print(text, group.stream(), here, group.delimiter() == Delimiter::Brace);
                text.push_str(close);
            }
            TokenTree::Ident(root) if root == "__root" => {
                let (start, skipped) = path_start(&trees[at..], here);
                print(text, start, here, false);
                at += skipped;
            }
            TokenTree::Punct(mark) => {
                text.push(mark.as_char());
                match mark.as_char() {
                    ';' if is_block => text.push('\n'),
                    '#' => {}
                    _ if mark.spacing() == Spacing::Alone => text.push(' '),
                    _ => {}
                }
            }
            word => _ = write!(text, "{word} "),
        }
        is_attribute = matches!(tree, TokenTree::Punct(mark) if mark.as_char() == '#');
    }
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::*;

    #[test]
    fn it_prints_the_same_tokens_as_the_pretty_way() {
        let item = quote! {
            #[doc = "a ; __root :: b { \" }"]
            pub fn r#type<'a>(x: &'a [u8; 2], y: __root::outer::Thing) -> __root::other::f64_ {
                let z = - -1.5 as i8 >> 1; x.0.1; __root::outer::inner::go(&&z)
            }
        };
        let (mut text, here) = (String::new(), ["outer".to_owned()]);
        print(&mut text, item.clone(), &here, true);
        let parsed = |tokens| prettyplease::unparse(&syn::parse2(tokens).unwrap());
        assert_eq!(parsed(text.parse().unwrap()), parsed(super::super::file::relative(item, &here)));
    }
}
