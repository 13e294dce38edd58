use std::path::Path;

use pontoon::Result;
use pontoon_fixtures::oddities::{ODD_DIRECTORY, odd};

use crate::support::{field, status};

#[test]
fn names_of_the_prelude_stay_the_librarys() -> Result<()> {
    assert_eq!((odd::None, odd::Option { Some: 3 }.Some()), (odd::Outcome(2), 3));
    assert_eq!(odd::Result::new().get(5, 3)?, 2);
    Ok(())
}

#[test]
fn hidden_friends_of_a_template_are_operators() {
    let (ten, four) = (odd::Evens { at: 10 }, odd::Evens { at: 4 });
    assert_eq!((ten - four, ten == four), (3, false));
}

#[test]
fn a_friend_that_is_declared_again_is_callable() -> Result<()> {
    assert_eq!(odd::widen(21)?, 42);
    Ok(())
}

#[test]
fn what_a_constant_expression_instantiates_is_not_selected() {
    assert_eq!(status("oddities", "odd::folded<char>"), None);
}

#[test]
fn a_macro_for_a_foreign_enumerator_is_a_constant() {
    assert_eq!(ODD_DIRECTORY, 4);
}

#[test]
fn an_array_field_is_mutable_only_through_a_mutable_object() -> Result<()> {
    let mut board = odd::Board::new()?;
    board.cells_mut()[1][0] = 9;
    assert_eq!(*board.cells(), [[1, 2], [9, 4]]);
    assert!(field("oddities", "odd::Board::cells", "rust").is_some_and(|rust| !rust.contains("mut")));
    Ok(())
}

#[test]
fn a_union_with_a_destructor_has_unsafe_accessors() -> Result<()> {
    // SAFETY: the constructor makes `number` the active member.
    assert_eq!(unsafe { odd::Either::new()?.number() }, 5);
    Ok(())
}

#[test]
fn a_view_class_is_not_built_from_a_temporary_in_safe_code() {
    assert!(field("oddities", "odd::Slice::Slice", "rust").is_some_and(|rust| rust.starts_with("unsafe ")));
}

#[test]
fn a_singleton_that_lends_and_a_standard_iterator_stay_unsafe() {
    for name in ["odd::Settings::instance", "odd::pointed_at"] {
        assert!(field("oddities", name, "rust").is_some_and(|rust| rust.starts_with("unsafe ")), "{name}");
    }
}

#[test]
fn an_error_in_a_vtable_skips_only_what_needs_it() -> Result<()> {
    assert_eq!(status("oddities", "odd::Reef::Reef").as_deref(), Some("skipped"));
    assert_eq!(odd::Hollow::depth()?, 12);
    Ok(())
}

#[test]
fn initializer_lists_paths_and_bytes_convert() -> Result<()> {
    assert_eq!((odd::total(&[1, 2, 3])?, odd::joined(&["a", "b"])?), (6, "ab".into()));
    assert_eq!(odd::beside("/etc/hosts", "motd")?, Path::new("/etc/motd"));
    assert_eq!(odd::twice(200)?, [200, 200]);
    Ok(())
}

#[test]
fn a_name_too_long_for_a_file_ends_in_a_hash() -> Result<()> {
    let (short, long) = (odd::short_train()?, odd::long_train()?);
    assert_eq!((short.cars, long.cars), (2, 8));
    let names = [std::any::type_name_of_val(&short), std::any::type_name_of_val(&long)];
    let [short, long] = names.map(|path| path.rsplit("::").next().unwrap());
    assert_eq!(short, "Train_AnElementWhoseNameGoesOnAndOnAndOn_AnElementWhoseNameGoesO_511b7ef4");
    assert_eq!((&long[..65], long.len()), (&short[..65], short.len()));
    Ok(())
}
