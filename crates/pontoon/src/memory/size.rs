//! Byte sizes as text.

use super::{MemoryError, total_physical_bytes};
use crate::Result;

/// Writes a size as JavaCPP does: rounded down, in the next unit from 102,400 on.
///
/// ```
/// assert_eq!(pontoon::memory::format_bytes(1 << 20), "1024K");
/// ```
pub fn format_bytes(bytes: usize) -> String {
    let (mut amount, mut unit) = (bytes, "");
    for larger in ["K", "M", "G", "T"] {
        if amount < 100 * 1024 {
            break;
        }
        (amount, unit) = (amount / 1024, larger);
    }
    format!("{amount}{unit}")
}

/// Reads a size such as `512b`, `1k`, `1.5 GiB` or `50%`.
///
/// Units are powers of 1024 in any case, a percentage is of [`total_physical_bytes`], and the result is
/// rounded down. A size above `isize::MAX` is an error.
pub fn parse_bytes(text: &str) -> Result<usize> {
    parse(text, total_physical_bytes)
}

/// As [`parse_bytes`], but a percentage is of `base`.
pub fn parse_bytes_with_base(text: &str, base: usize) -> Result<usize> {
    parse(text, || Ok(base))
}

fn parse(text: &str, base: impl FnOnce() -> Result<usize>) -> Result<usize> {
    let invalid = |reason| MemoryError::InvalidSize { text: text.to_owned(), reason }.into();
    let trimmed = text.trim();
    if trimmed.starts_with('-') {
        return Err(invalid("it is negative"));
    }
    let unit = trimmed.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &trimmed[..trimmed.len() - unit.len()];
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if (whole.is_empty() && fraction.is_empty()) || fraction.contains('.') {
        return Err(invalid("it must start with a number, such as 512 or 1.5"));
    }
    let (multiplier, divisor) = match unit.trim_start().to_ascii_lowercase().as_str() {
        "" | "b" if fraction.bytes().any(|digit| digit != b'0') => {
            return Err(invalid("a fraction needs a unit larger than a byte"));
        }
        "" | "b" => (1, 1),
        "k" | "kb" | "ki" | "kib" => (1 << 10, 1),
        "m" | "mb" | "mi" | "mib" => (1 << 20, 1),
        "g" | "gb" | "gi" | "gib" => (1 << 30, 1),
        "t" | "tb" | "ti" | "tib" => (1 << 40, 1),
        "%" => (base()? as u128, 100),
        _ => return Err(invalid("the unit must be B, K, M, G or T (also as KB or KiB), or %")),
    };
    multiply(whole, fraction, multiplier)
        .and_then(|product| isize::try_from(product / divisor).ok())
        .map(isize::cast_unsigned)
        .ok_or_else(|| invalid("it overflows the largest size"))
}

/// The decimal `whole.fraction` times `multiplier`, rounded down. A float would lose digits.
fn multiply(whole: &str, fraction: &str, multiplier: u128) -> Option<u128> {
    let scaled = |digit: u8| u128::from(digit - b'0') * multiplier;
    let carry = fraction.bytes().rev().fold(0, |carry, digit| (scaled(digit) + carry) / 10);
    whole
        .bytes()
        .try_fold(0u128, |sum, digit| sum.checked_mul(10)?.checked_add(scaled(digit)))?
        .checked_add(carry)
}
