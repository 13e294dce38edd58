//! The tokens of a preprocessor's output.

/// One token, and where the headers have it.
#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    /// As it is written.
    pub text: &'t str,
    /// The file's name, without its folder.
    pub file: &'t str,
    /// Its line, or that of the macro which it comes from.
    pub line: u32,
}

/// Longest first. `>>` is left as two, because it closes two templates more often than it shifts.
const OPERATORS: &str = "<=> <<= ... ->* :: -> .* ++ -- << <= >= == != && || += -= *= /= %= &= |= ^=";

/// The tokens of the files whose names `wanted` accepts.
pub fn read<'t>(mut rest: &'t str, wanted: impl Fn(&str) -> bool) -> Vec<Token<'t>> {
    let (mut tokens, mut file, mut line, mut is_wanted) = (Vec::new(), "", 1, wanted(""));
    while !rest.is_empty() {
        if !is_wanted && !rest.starts_with('#') {
            rest = rest.find("\n#").map_or("", |end| &rest[end + 1..]);
            continue;
        }
        if rest.starts_with('#') {
            let (directive, after) = rest.split_once('\n').unwrap_or((rest, ""));
            (rest, line) = (after, line + 1);
            if let Some(place) = line_marker(directive) {
                (line, file, is_wanted) = (place.0, place.1, wanted(place.1));
            }
            continue;
        }
        let (text, after) = rest.split_at(length(rest));
        if !text.starts_with(char::is_whitespace) {
            tokens.push(Token { text, file, line });
        }
        (rest, line) = (after, line + text.matches('\n').count() as u32);
    }
    tokens
}

/// The texts of the tokens of one expression.
pub fn split(text: &str) -> Vec<&str> {
    read(text, |_| true).into_iter().map(|token| token.text).collect()
}

/// Tokens as text that reads back as the same tokens. A space between two `>` would spoil a shift.
pub fn join<T: AsRef<str>>(tokens: &[T]) -> String {
    let mut text = String::new();
    for token in tokens.iter().map(AsRef::as_ref) {
        if !(text.is_empty() || token == ">" && text.ends_with('>')) {
            text.push(' ');
        }
        text += token;
    }
    text
}

/// Whether a token is an identifier or a keyword.
pub fn is_word(token: &str) -> bool {
    token.chars().all(is_word_part) && token.starts_with(|first: char| !first.is_ascii_digit())
}

fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$' | '\\')
}

/// The line and the file's name in `# 12 "/usr/include/stdio.h" 3`.
fn line_marker(directive: &str) -> Option<(u32, &str)> {
    let (line, path) = directive.strip_prefix("# ")?.split_once(" \"")?;
    Some((line.parse().ok()?, path[..path.rfind('"')?].rsplit('/').next()?))
}

/// The length of the token, or of the one space, that `text` starts with.
fn length(text: &str) -> usize {
    let word = |text: &str| text.find(|letter| !is_word_part(letter)).unwrap_or(text.len());
    let start = word(text);
    let is_prefix = ["", "L", "u", "U", "u8"].contains(&text[..start].trim_end_matches('R'));
    match text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_length(text),
        bytes if is_prefix && matches!(bytes.get(start), Some(b'"' | b'\'')) => {
            let end = start + quoted_length(&text[start..], text[..start].ends_with('R'));
            end + word(&text[end..])
        }
        _ if start > 0 => start,
        [_, second, ..] if b"<=>.:+-&|*".contains(second) => {
            OPERATORS.split(' ').find(|it| text.starts_with(it)).map_or(1, str::len)
        }
        _ => text.chars().next().map_or(0, char::len_utf8),
    }
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |&at: &usize| match bytes[at] {
        b'+' | b'-' => b"eEpP".contains(&bytes[at - 1]),
        byte => byte.is_ascii_alphanumeric() || b"._'".contains(&byte),
    };
    (1..bytes.len()).find(|at| !continues(at)).unwrap_or(bytes.len())
}

fn quoted_length(text: &str, is_raw: bool) -> usize {
    if let Some((delimiter, _)) = text[1..].split_once('(').filter(|_| is_raw) {
        let end = format!("){delimiter}\"");
        return text.find(&end).map_or(text.len(), |at| at + end.len());
    }
    let (bytes, mut at) = (text.as_bytes(), 1);
    while at < bytes.len() && bytes[at] != bytes[0] && bytes[at] != b'\n' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + 1).min(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_stay_whole() {
        let tokens =
            ["a", "::", "b", "<", "c", ">", ">", "1'0e-3f", "u8\"x\\\",\"_s", "R\"-()\")-\"", "','", "é"];
        assert_eq!(split(r#"a::b<c>>1'0e-3f u8"x\","_s R"-()")-" ',' é"#), tokens);
        assert_eq!(split(&join(&tokens)), tokens);
    }

    #[test]
    fn markers_give_the_place_and_pick_the_files() {
        let text = "# 1 \"/x/a.h\"\nskipped\n# 7 \"/x/b.h\" 3\n#pragma once\none\n\ntwo\n# 2 \"/x/a.h\"\nno";
        let found: Vec<_> = read(text, |file| file == "b.h").iter().map(|it| (it.text, it.line)).collect();
        assert_eq!(found, [("one", 8), ("two", 10)]);
    }
}
