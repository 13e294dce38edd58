use pontoon::Result;
use pontoon_fixtures::lifetimes::fleeting::*;

/// Long enough that a `std::string` keeps it on the heap, where valgrind sees a late read.
const TEXT: &str = "a text that is too long to be inline";

#[test]
fn a_view_into_a_converted_argument_is_copied() -> Result<()> {
    let note = Note::new(TEXT)?;
    let word = TEXT.to_owned();
    let texts = [
        first_text(&[&note])?,
        maybe_text(Some(&note))?,
        first_word(&[&word])?,
        either(Some(word[..].into()))?,
    ];
    drop((note, word));
    assert_eq!(texts, [TEXT; 4]);
    assert_eq!(first_row(&[[1, 2]])?[..], [1, 2]);
    Ok(())
}

#[test]
fn a_reference_to_a_default_argument_is_copied() -> Result<()> {
    assert_eq!(or_blank()?.text()?, "a default that is too long to be inline");
    assert_eq!((or_seven()?, or_seven_with().number(8).call()?), (7, 8));
    Ok(())
}

#[test]
fn a_shared_pointer_lends_its_object() -> Result<()> {
    let note = share(TEXT)?.unwrap();
    assert!(std::ptr::addr_eq(shared_note(&note)?, &*note));
    Ok(())
}

#[test]
fn elements_that_live_in_the_iterator_are_copied() {
    let lines: Vec<_> = Lines::new().iter().collect();
    assert_eq!(lines, [16, 32, 64].map(|length| "a".repeat(length)));
}

#[test]
fn members_in_a_bases_padding_survive() -> Result<()> {
    let (mut packer, mut plain) = (Packer::new()?, PlainTenant::new());
    packer.set_padded(*Padded::new()?.set_narrow(9));
    plain.set_lodger(5);
    assert_eq!((packer.padded().narrow, packer.lodger(), plain.narrow, plain.lodger), (9, 3, 2, 5));
    Ok(())
}
