//! The bindings that the samples of the README and of the manual use.

pontoon::include_bindings!();

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/mapping.md")]
struct Mapping;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/lifetimes.md")]
struct Lifetimes;

#[test]
fn the_manual_shows_the_header_as_it_is() {
    let pages = [
        include_str!("../../../README.md"),
        include_str!("../../../docs/mapping.md"),
        include_str!("../../../docs/lifetimes.md"),
    ]
    .concat();
    for part in include_str!("../kitchen.hpp").split("\n\n") {
        assert!(pages.contains(part.trim()), "{part}");
    }
}
