use pontoon::Result;
use pontoon::memory::{format_bytes, parse_bytes, parse_bytes_with_base, total_physical_bytes};

use crate::support::assert_refused;

/// The input and the output of each call of one JavaCPP function.
fn observed(function: &str) -> impl Iterator<Item = (&str, &str)> {
    let table = include_str!("../fixtures/byte-sizes.tsv");
    table.lines().filter_map(move |line| line.strip_prefix(function)?.trim_start().split_once('\t'))
}

#[test]
fn formatting_agrees_with_javacpp() {
    let sizes: Vec<_> = observed("formatBytes").filter(|(input, _)| !input.starts_with('-')).collect();
    assert_eq!(sizes.len(), 18);
    for (input, output) in sizes {
        assert_eq!(format_bytes(input.parse().unwrap()), output);
    }
}

#[test]
fn parsing_agrees_with_javacpp_except_where_it_is_strict_or_wraps() {
    let accepted = [("1b", 1), ("1KiB", 1024), ("1.5g", 3 << 29), (" 1", 1), ("12.5%", 125)];
    let wrapped = ["8388608t", "16777216t", "200%"];
    let mut rows = 0;
    for (input, output) in observed("parseBytes") {
        let (text, base) = input[1..].rsplit_once("\", ").unwrap();
        // A negative base is not a `usize`.
        let Ok(base) = base.parse() else { continue };
        let expected = match accepted.iter().find(|(typed, _)| *typed == text) {
            Some(&(_, bytes)) => Some(bytes),
            None if wrapped.contains(&text) => None,
            None => output.parse().ok(),
        };
        assert_eq!(parse_bytes_with_base(text, base).ok(), expected, "{input}");
        rows += 1;
    }
    assert_eq!(rows, 41);
}

#[test]
fn what_people_type_is_read_exactly() -> Result<()> {
    for (text, bytes) in [
        ("1.5 GiB", 3 << 29),
        ("512b", 512),
        ("\t 2 Mi \n", 2 << 20),
        (".5k", 512),
        ("3.0", 3),
        ("0.9999k", 1023),
        ("8388607.99999999999999999999999999999999999999999t", isize::MAX as usize),
    ] {
        assert_eq!(parse_bytes(text)?, bytes, "{text}");
    }
    assert_eq!(parse_bytes("25%")?, total_physical_bytes()? / 4);
    Ok(())
}

#[test]
fn a_bad_size_is_quoted_with_its_fault() {
    let endless = "9".repeat(60);
    for (text, fault) in [
        ("-1k", "negative"),
        ("8388608t", "overflows"),
        (&endless, "overflows"),
        ("1.5", "fraction"),
        ("1.2.3k", "number"),
        (".", "number"),
        ("1e3", "unit"),
        ("1µ", "unit"),
    ] {
        assert_refused!(parse_bytes(text), InvalidSize { text: quoted, reason, .. } if quoted == text && reason.contains(fault));
    }
}
