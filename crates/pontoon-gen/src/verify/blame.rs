//! Telling which piece each of libclang's errors belongs to.
//!
//! Most errors lead to a line of their piece. One inside a template that an implicit member needs leads only to
//! the class:
//!
//! ```cpp
//! struct Shelf { std::vector<std::unique_ptr<Jar>> jars; };
//! void copy(const Shelf &shelf) { Shelf other(shelf); }    // no note mentions this line
//! ```
//!
//! But clang instantiates functions at the end of the file, in the order in which they were needed. So each
//! piece starts with a mark: a call of a template that always fails. What fails before the next mark is its own.

use crate::Result;
use crate::clang::{Diagnostic, Precompiled};
use crate::shim::{Listing, Piece};

const MARK: &str = "template <int N> void pontoon_mark() { static_assert(N < 0, \"\"); }\n";

fn mark(number: usize) -> String {
    format!("void pontoon_mark_{number}() {{ pontoon_mark<{number}>(); }}\n")
}

/// The errors of the pieces in the order that they came, each with its piece if that is known.
pub fn errors<'p>(
    precompiled: &Precompiled,
    pieces: &[&'p Piece],
) -> Result<Vec<(Option<&'p Piece>, Diagnostic)>> {
    let if_cxx = |text: String| if precompiled.is_cxx() { text } else { String::new() };
    let marked =
        |(at, piece): (usize, &&Piece)| Piece { text: if_cxx(mark(at)) + &piece.text, ..(*piece).clone() };
    let marked = Vec::from_iter(pieces.iter().enumerate().map(marked));
    let listing = Listing::new(&if_cxx(MARK.into()), &marked);
    // What a vtable needs comes after every piece, and so after this mark.
    let source = listing.text.clone() + &if_cxx(mark(pieces.len()));

    let (mut errors, mut instantiating) = (Vec::new(), None);
    for error in precompiled.check(&source)? {
        let piece =
            precompiled.line_to_blame(&error).and_then(|line| listing.position_at(line)).map(|at| pieces[at]);
        if precompiled.is_cxx() && precompiled.is_in_source(&error) && error.place.line == 1 {
            instantiating = piece;
        } else {
            errors.push((piece.or(instantiating), error));
        }
    }
    Ok(errors)
}
