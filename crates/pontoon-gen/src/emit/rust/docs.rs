//! Header comments as rustdoc. They are text: nothing in them becomes a doctest, a link or HTML.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::plan::Doc;

/// Longer than any run of backticks that a code block is likely to hold; longer ones are broken up.
const FENCE: &str = "````";

impl ToTokens for Doc {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(attributes(self.comment.as_deref(), self.declaration.as_deref()));
        tokens.extend(deprecated(&self.deprecation));
    }
}

/// `#[doc]` attributes for a comment and, under it, the declaration that it is about.
pub fn attributes(comment: Option<&str>, declaration: Option<&str>) -> TokenStream {
    let mut lines = comment.map(markdown).unwrap_or_default();
    if let Some(declaration) = declaration {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push(code_span(declaration));
    }
    let lines = lines.iter().map(|line| format!(" {line}").trim_end().to_owned());
    quote!(#(#[doc = #lines])*)
}

pub fn deprecated(message: &Option<String>) -> Option<TokenStream> {
    let note = printable(message.as_ref()?.trim().replace('\n', " ").as_str());
    Some(if note.is_empty() { quote!(#[deprecated]) } else { quote!(#[deprecated = #note]) })
}

/// A sentence of the generator's own, whose names stand in backticks.
pub fn sentence(text: &str) -> TokenStream {
    let lines = text.split('\n').map(|line| format!(" {}", line.trim()).trim_end().to_owned());
    quote!(#(#[doc = #lines])*)
}

fn code_span(code: &str) -> String {
    format!("`{}`", printable(code).replace('`', "'"))
}

fn printable(text: &str) -> String {
    let is_hidden = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace('\t', "    ").replace(is_hidden, "")
}

/// The lines of a comment without the marks that make it one.
fn unmarked(comment: &str) -> Vec<String> {
    let mut in_block = false;
    let strip = |line: &str| {
        let start = line.trim_start();
        let opens = !in_block && start.starts_with("/*");
        let text = if opens || !in_block {
            let marked = start.get(2..).unwrap_or_default();
            let marked = if marked.starts_with("*/") {
                marked
            } else {
                marked.trim_start_matches(if opens { ['*', '!'] } else { ['/', '!'] })
            };
            marked.strip_prefix('<').unwrap_or(marked)
        } else if start.starts_with("*/")
            || start.starts_with("**")
            || start.starts_with("* ")
            || start == "*"
        {
            start.trim_start_matches('*')
        } else {
            start
        };
        let closes = (in_block || opens) && line.trim_end().ends_with("*/");
        in_block = (in_block || opens) && !closes;
        printable(if closes { text.trim_end().trim_end_matches('/').trim_end_matches('*') } else { text })
            .trim_end()
            .to_owned()
    };
    comment.replace("\r\n", "\n").split(['\n', '\r']).map(strip).collect()
}

fn markdown(comment: &str) -> Vec<String> {
    #[derive(PartialEq)]
    enum Block {
        Prose,
        Fenced,
        Indented,
    }

    let (mut lines, mut block) = (Vec::<String>::new(), Block::Prose);
    for line in unmarked(comment) {
        let text = line.trim_start();
        let command = text.strip_prefix(['\\', '@']).unwrap_or_default();
        let is_fence = text.starts_with("```") || text.starts_with("~~~");
        let is_indented = line.starts_with("     ");
        if block == Block::Indented && !is_indented {
            lines.push(FENCE.to_owned());
            block = Block::Prose;
        }
        let after_blank = lines.last().is_some_and(String::is_empty);
        if block == Block::Fenced
            && (is_fence || command.starts_with("endcode") || command.starts_with("endverbatim"))
        {
            lines.push(FENCE.to_owned());
            block = Block::Prose;
        } else if block != Block::Prose {
            lines.push(line.replace(FENCE, "`` ``"));
        } else if is_fence || command.starts_with("code") || command.starts_with("verbatim") {
            lines.push(format!("{FENCE}text"));
            block = Block::Fenced;
        } else if is_indented && after_blank {
            lines.extend([format!("{FENCE}text"), line.replace(FENCE, "`` ``")]);
            block = Block::Indented;
        } else {
            for made in prose(text) {
                if !made.is_empty() || lines.last().is_some_and(|last| !last.is_empty()) {
                    lines.push(made);
                }
            }
        }
    }
    lines.extend((block != Block::Prose).then(|| FENCE.to_owned()));
    lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
    lines
}

/// One line of prose. Doxygen's section commands start a paragraph or a list item.
fn prose(text: &str) -> Vec<String> {
    if text.chars().all(|letter| "-=*/#_ ".contains(letter)) {
        return vec![String::new()];
    }
    let Some(command) = text.strip_prefix(['\\', '@']) else {
        return vec![
            text.strip_prefix("- ")
                .or(text.strip_prefix("* "))
                .map_or_else(|| inline(text), |item| format!("- {}", inline(item))),
        ];
    };
    let (name, rest) = command.split_at(command.find([' ', '[']).unwrap_or(command.len()));
    let titled = |title| vec![String::new(), format!("**{title}:** {}", inline(rest))];
    match name {
        "brief" | "short" | "details" => vec![String::new(), inline(rest)],
        "param" | "tparam" | "retval" => {
            let rest =
                rest.strip_prefix('[').and_then(|it| it.split_once(']')).map_or(rest, |it| it.1).trim_start();
            let (param, meaning) = rest.split_once(' ').unwrap_or((rest, ""));
            vec![format!("- {}: {}", code_span(param), inline(meaning.trim_start().trim_start_matches("- ")))]
        }
        "return" | "returns" => titled("Returns"),
        "throw" | "throws" | "exception" => titled("Throws"),
        "sa" | "see" => titled("See also"),
        "note" | "remark" => titled("Note"),
        "warning" => titled("Warning"),
        "deprecated" => titled("Deprecated"),
        "ingroup" | "addtogroup" | "defgroup" | "{" | "}" => Vec::new(),
        _ => vec![inline(text)],
    }
}

/// Keeps code in backticks as code, and escapes everything else that Markdown would act on.
fn inline(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let has_spans = text.matches('`').count() % 2 == 0 && !text.contains("``");
    let parts: Vec<&str> = if has_spans { text.split('`').collect() } else { vec![&text] };
    let part = |(at, part): (usize, &str)| if at % 2 == 1 { code_span(part) } else { escaped(part) };
    parts.into_iter().enumerate().map(part).collect()
}

fn escaped(text: &str) -> String {
    let (mut words, mut marks_code) = (Vec::new(), false);
    for word in text.split(' ') {
        if ["\\p", "\\c", "\\a", "\\ref", "@p", "@c", "@a", "@ref"].contains(&word) {
            marks_code = true;
        } else if std::mem::take(&mut marks_code) && !word.is_empty() || word.starts_with("::") {
            let name = word.trim_end_matches(['.', ',', ';', ':', ')']);
            let code = name.trim_start_matches("::");
            words.push(if code.is_empty() { word.to_owned() } else { code_span(code) + &word[name.len()..] });
        } else {
            let is_special =
                |letter| "\\`*[]<>#~|&".contains(letter) || letter == '_' && word.starts_with('_');
            words.push(
                word.chars()
                    .flat_map(|letter| is_special(letter).then_some('\\').into_iter().chain([letter]))
                    .collect(),
            );
        }
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doxygen_becomes_markdown() {
        let comment =
            "/**\n * \\brief Adds \\p a to a[0].\n *\n * \\param a - the <first>\n * \\return\n * ::OK\n */";
        assert_eq!(
            markdown(comment),
            ["Adds `a` to a\\[0\\].", "", "- `a`: the \\<first\\>", "", "**Returns:** ", "`OK`"]
        );
    }

    #[test]
    fn every_code_block_is_text_and_is_closed() {
        assert_eq!(markdown("/// ```rust\n/// f();"), ["````text", " f();", "````"]);
        assert_eq!(markdown("// a\n//\n//     b\n// c"), ["a", "", "````text", "     b", "````", "c"]);
    }
}
