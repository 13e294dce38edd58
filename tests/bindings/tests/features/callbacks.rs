use std::sync::Arc;

use pontoon::{BStr, BString, Result};
use pontoon_fixtures::callbacks::relay::*;

use crate::support::{panic_of, thrown};

#[test]
fn closures_take_and_give_converted_values() -> Result<()> {
    assert_eq!(apply(|number| number + 1, 2)?, 3);
    let text = edited(|text| {
        text.make_ascii_uppercase();
        vec!["-a".into(), "-b".into()]
    })?;
    assert_eq!(text, "DRAFT-a-b");
    assert_eq!(chain(&[Arc::new(|number| number + 3), Arc::new(|number| number * 5)])?, 15);
    Ok(())
}

#[test]
fn a_scoped_closure_borrows() -> Result<()> {
    let mut words = Vec::new();
    each_word(|word| words.push(word.to_string()))?;
    assert_eq!(words, ["one", "two"]);
    Ok(())
}

#[test]
fn rust_calls_a_cpp_function() -> Result<()> {
    let repeat = repeater()?.unwrap();
    assert_eq!(repeat("ab".into(), 2)?, "abab");
    assert_eq!(thrown(repeat("ab".into(), -1)), "std::length_error: -1");
    assert!(no_function()?.is_none());
    Ok(())
}

#[test]
fn a_panic_reaches_the_caller_and_cpp_cleans_up() {
    assert_eq!(panic_of(|| apply(|_| panic!("inside"), 0)), "inside");
    assert_eq!(panic_of(|| apply(|_| apply(|_| panic!("deep"), 0).unwrap(), 0)), "deep");
    assert_eq!(panic_of(|| catching(|| panic!("past"))), "past");
    assert_eq!(Guard::open(), 0);
}

#[test]
fn a_closures_panic_passes_through_noexcept() {
    assert_eq!(panic_of(|| apply_noexcept(|_| panic!("inside"))), "inside");
    // A call made by the closure can unwind again, and so can the next one.
    let caught = || catching(|| pontoon::throw(refuse(123).unwrap_err())).unwrap().len() as i32;
    assert_eq!((apply_noexcept(move |_| caught()), caught()), (3, 3));
    assert_eq!(Guard::open(), 0);
}

#[test]
fn a_thrown_error_is_the_original_exception() -> Result<()> {
    assert_eq!(catching(|| pontoon::throw(refuse(4).unwrap_err()))?, "4");
    assert_eq!(thrown(apply(|code| pontoon::throw(refuse(code).unwrap_err()), 5)), "std::length_error: 5");
    Ok(())
}

#[test]
fn an_error_of_rusts_own_comes_back_unchanged() {
    let null = || pontoon::Pointer::<i32>::null().get(0).unwrap_err();
    let error = apply(move |_| pontoon::throw(null()), 0).unwrap_err();
    assert!(matches!(error.kind(), pontoon::ErrorKind::Memory(_)));
    assert_eq!(error.to_string(), null().to_string());
}

struct Unchanged;

impl FilterImpl for Unchanged {}

struct Fussy(Arc<i32>);

impl FilterImpl for Fussy {
    fn weigh(&self, base: &FilterSubclass, number: i32) -> i32 {
        assert!(number != 0, "weightless");
        base.secret().unwrap() + number * *self.0
    }

    fn weigh_quietly(&self, _: &FilterSubclass, _: i32) -> i32 {
        panic!("not quiet")
    }

    fn split(&self, _: &mut FilterSubclass, text: &BStr) -> Vec<BString> {
        text.chunks(2).map(Into::into).collect()
    }
}

#[test]
fn methods_that_are_not_overridden_stay_cpps() -> Result<()> {
    let filter = Filter::implement(Unchanged)?;
    assert_eq!(filter.total(1, 2)?, 3);
    assert_eq!(thrown(filter.total(1, -2)), "std::length_error: -2");
    Ok(())
}

#[test]
fn overrides_reach_protected_members_and_may_panic() -> Result<()> {
    let mut filter = Filter::implement(Fussy(Arc::new(10)))?.upcast::<Filter>();
    assert_eq!(filter.total(1, 2)?, 228);
    assert_eq!(filter.split("abc")?, ["ab", "c"]);
    assert_eq!(panic_of(|| filter.total(1, 0)), "weightless");
    assert_eq!(panic_of(|| filter.weigh_quietly(1)), "not quiet");
    assert_eq!(Guard::open(), 0);
    Ok(())
}

#[test]
fn cpp_uses_and_deletes_a_rust_object_on_its_own_thread() -> Result<()> {
    let factor = Arc::new(2);
    assert_eq!(weigh_elsewhere(Filter::implement(Fussy(Arc::clone(&factor)))?.upcast())?, 109);
    assert_eq!(Arc::strong_count(&factor), 1);
    Ok(())
}
