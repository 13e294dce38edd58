//! The template arguments that the words of a Rust name can mean: `Grid_unsigned_int_3` is `Grid<unsigned int, 3>`.

/// More words have too many readings.
const MOST_WORDS: usize = 8;

/// No more are asked about.
const MOST_READINGS: usize = 256;

const OF_NUMBERS: [&str; 8] = ["char", "const", "double", "int", "long", "short", "signed", "unsigned"];

/// The standard's names, each with how many arguments it takes.
const STANDARD: [(&str, usize); 8] = [
    ("complex", 1),
    ("map", 2),
    ("optional", 1),
    ("pair", 2),
    ("set", 1),
    ("string", 0),
    ("string_view", 0),
    ("vector", 1),
];

/// Each is a list of arguments, those with the longest first argument first. The compiler tells which is right.
pub fn readings(name: &str) -> Vec<String> {
    let words = Vec::from_iter(name.split('_'));
    let is_plausible = words.len() <= MOST_WORDS && words.iter().all(|word| !word.is_empty());
    lists(if is_plausible { &words } else { &[] })
        .into_iter()
        .map(|list| list.join(", "))
        .filter(|it| !it.is_empty())
        .take(MOST_READINGS)
        .collect()
}

fn lists(words: &[&str]) -> Vec<Vec<String>> {
    let mut all = Vec::from_iter(words.is_empty().then(Vec::new));
    for (first, rest) in (1..=words.len()).rev().map(|at| words.split_at(at)) {
        for (argument, rest) in
            arguments(first).iter().flat_map(|it| lists(rest).into_iter().map(move |rest| (it, rest)))
        {
            all.push([vec![argument.clone()], rest].concat());
        }
    }
    all
}

/// What the words can be as one argument.
fn arguments(words: &[&str]) -> Vec<String> {
    let is_number = |word: &str| word.bytes().all(|it| it.is_ascii_digit());
    let name = words.join("_");
    let standard = |name: &str| STANDARD.iter().find(|(known, _)| *known == name).map(|(_, count)| *count);
    match words {
        ["minus", number] if is_number(number) => vec![format!("-{number}")],
        [_] if is_number(&name) => vec![name],
        _ if words.iter().all(|word| OF_NUMBERS.contains(word)) => vec![words.join(" ")],
        _ if standard(&name) == Some(0) => vec![format!("std::{name}")],
        [first, ..] if is_number(first) || OF_NUMBERS.contains(first) && !name.ends_with("_t") => Vec::new(),
        [first, inner @ ..] => {
            let fits = |list: &Vec<String>| {
                !list.is_empty() && standard(first).is_none_or(|count| count == list.len())
            };
            let scope = if standard(first).is_some() { "std::" } else { "" };
            let applied = lists(inner)
                .into_iter()
                .filter(fits)
                .map(|list| format!("{scope}{first}<{}>", list.join(", ")));
            [name.clone()].into_iter().chain(applied).collect()
        }
        [] => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_right_reading_is_among_them() {
        for (name, list) in [
            ("unsigned_long_3", "unsigned long, 3"),
            ("double_minus_1_1", "double, -1, 1"),
            ("string_vector_uint8_t", "std::string, std::vector<uint8_t>"),
            ("Box_int_float", "Box<int>, float"),
        ] {
            assert!(readings(name).contains(&list.to_owned()), "{name}: {:?}", readings(name));
        }
        assert!(readings("a_b_c_d_e_f_g_h_i").is_empty() && readings("").is_empty());
    }
}
