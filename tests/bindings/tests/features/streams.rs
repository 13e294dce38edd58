use std::io::{self, BufReader, Read, Write};

use pontoon::{ErrorKind, Result};
use pontoon_fixtures::streams::io::*;

use crate::support::panic_of;

#[test]
fn more_than_a_buffer_goes_out_and_comes_back() -> Result<()> {
    let mut bytes = Vec::new();
    count_to(&mut bytes, 5000)?;
    assert_eq!(sum(&mut BufReader::with_capacity(7, &bytes[..]))?, 5000 * 5001 / 2);
    Ok(())
}

#[test]
fn what_cxx_only_looked_at_is_still_there() -> Result<()> {
    let (mut input, mut pair) = ("3 4;rest".as_bytes(), Pair::default());
    assert!(op_shr(&mut input, &mut pair)?);
    assert_eq!((pair.first, pair.second, input), (3, 4, ";rest".as_bytes()));
    assert!(!op_shr(&mut input, &mut pair)?);
    Ok(())
}

#[test]
fn endl_flushes_and_the_position_is_known() -> Result<()> {
    let mut out = io::BufWriter::new(Vec::new());
    assert_eq!(write_line(&mut out, 0.125)?, 6);
    assert_eq!(out.get_ref(), b"0.125\n");
    Ok(())
}

#[test]
fn what_was_written_before_an_exception_arrives() {
    let mut bytes = Vec::new();
    assert_eq!(write_then_throw(&mut bytes).unwrap_err().to_string(), "std::runtime_error: gave up");
    assert_eq!(bytes, b"half");
}

struct Broken(fn() -> io::Result<usize>);

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0()
    }
}

#[test]
fn a_failure_of_the_stream_is_one_of_the_call() {
    let kind = |error: pontoon::Error| match error.kind() {
        ErrorKind::Io(error) => error.kind(),
        other => panic!("{other:?}"),
    };
    assert_eq!(kind(count_to(&mut &mut [0; 3][..], 9).unwrap_err()), io::ErrorKind::WriteZero);
    let mut input = BufReader::new("1 2 ".as_bytes().chain(Broken(|| Err(io::ErrorKind::TimedOut.into()))));
    assert_eq!(kind(sum(&mut input).unwrap_err()), io::ErrorKind::TimedOut);
    assert_eq!(panic_of(|| sum(&mut BufReader::new(Broken(|| panic!("no disk"))))), "no disk");
}

#[test]
fn a_cxx_stream_is_passed_as_it_is() -> Result<()> {
    let mut stream = rounding_stream()?.unwrap();
    write_line(&mut stream, 0.126)?;
    assert_eq!(text_of(&stream)?, "0.13\n");
    Ok(())
}

#[test]
fn a_closure_reads_and_writes_the_streams_of_cxx() -> Result<()> {
    let text = filter("one\ntwo three", |input, out| {
        let (mut line, mut word) = (String::new(), [0; 3]);
        input.read_line(&mut line).unwrap();
        input.read_exact(&mut word).unwrap();
        write!(out, "{} {}", line.trim(), word.escape_ascii()).unwrap();
    })?;
    assert_eq!(text, "one two| three");
    Ok(())
}

struct Framed;

impl BannerImpl for Framed {
    fn show(&self, base: &BannerSubclass, out: &mut dyn Write) {
        write!(out, "<").unwrap();
        base.show(out).unwrap();
        write!(out, ">").unwrap();
    }
}

#[test]
fn an_override_passes_its_stream_to_the_base() -> Result<()> {
    let mut bytes = Vec::new();
    Banner::implement(Framed)?.show_twice(&mut bytes)?;
    assert_eq!(bytes, b"<base><base>");
    Ok(())
}
