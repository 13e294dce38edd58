//! Strings, arrays of pointers and pointer fields, against the real C library.

use std::ffi::{CStr, c_char, c_int, c_void};

use pontoon::{Deallocator, Pointer, PointerArray, PointerScope, Result};

use crate::support::*;

fn texts(array: &PointerArray<c_char>) -> Result<Vec<String>> {
    (0..array.len()).map(|slot| array.get(slot)?.to_string_lossy()).collect()
}

#[test]
fn a_c_string_ends_in_a_nul_past_its_limit() -> Result<()> {
    let _exclusive = exclusive();
    let mut text = Pointer::c_string("héllo")?;
    // SAFETY: the string is terminated.
    assert_eq!((unsafe { libc::strlen(text.as_ptr()) }, text.limit(), text.capacity()), (6, 6, 7));
    assert_eq!((&*text.as_c_str()?, &*text.as_str()?), (c"héllo", "héllo"));
    assert_refused!(text.offset(2)?.as_str(), InvalidUtf8(_));
    assert_eq!(text.offset(2)?.to_string_lossy()?, "\u{FFFD}llo");

    assert_refused!(text.put_c_string("1234567"), OutOfRange { value: 8, max: 7, .. });
    text.set_position(1)?.put_c_string("i")?;
    assert_eq!((text.limit(), text.set_position(0)?.to_string_lossy()?), (2, "hi".to_owned()));
    Ok(())
}

#[test]
fn bad_strings_are_errors() -> Result<()> {
    let _exclusive = exclusive();
    assert_refused!(Pointer::c_string("a\0b"), InteriorNul { offset: 1, .. });
    assert_refused!(PointerArray::from_strings(["fine", "\0"]), InteriorNul { offset: 0, .. });
    assert_refused!(Pointer::<c_char>::filled(3, 65)?.as_c_str(), Unterminated);
    assert_refused!(Pointer::null().put_c_string(""), Null);
    assert_refused!(Pointer::from_raw(c"text".as_ptr().cast_mut()).as_c_str(), UnknownLength);
    Ok(())
}

#[test]
fn a_string_from_c_is_adopted_with_its_length() -> Result<()> {
    let _exclusive = exclusive();
    // SAFETY: `strdup` returns a terminated string for `free`.
    let text = unsafe { Pointer::adopt_c_string(libc::strdup(c"from C".as_ptr()), Deallocator::free()) }?;
    assert_eq!((&*text.as_str()?, text.limit(), totals()), ("from C", 6, (1, 7)));
    Ok(())
}

#[test]
fn an_array_keeps_its_targets_alive_and_ends_in_null() -> Result<()> {
    let _exclusive = exclusive();
    let runs = Runs::default();
    let mut array = PointerArray::<u32>::new(2)?;
    array.set(1, runs.adopt(3)?)?;
    let second = array.get(1)?.as_ptr();
    // SAFETY: there are two slots and the null after them.
    let slots = unsafe { std::slice::from_raw_parts(array.as_const_ptr(), 3) };
    assert_eq!(slots, [std::ptr::null(), second, std::ptr::null()]);
    assert_eq!((array.get(0)?.is_null(), array.get(1)?.len(), runs.get()), (true, Some(3), 0));
    assert_refused!(array.set(2, Pointer::null()), IndexOutOfRange { index: 2, len: 2, .. });
    assert_refused!(array.get(2), IndexOutOfRange { .. });
    array.set(1, Pointer::null())?;
    assert_eq!(runs.get(), 1);
    Ok(())
}

#[test]
fn handles_follow_slots_that_c_reorders() -> Result<()> {
    unsafe extern "C" fn by_text(a: *const c_void, b: *const c_void) -> c_int {
        // SAFETY: `qsort` passes two slots, each of which points at a string.
        unsafe { libc::strcmp(*a.cast(), *b.cast()) }
    }
    let _exclusive = exclusive();
    let mut words = PointerArray::from_strings(["pear", "apple", "fig"])?;
    // SAFETY: there are three slots of that size.
    unsafe { libc::qsort(words.as_mut_ptr().cast(), 3, size_of::<*mut c_char>(), Some(by_text)) };
    assert_eq!(texts(&words)?, ["apple", "fig", "pear"]);
    words.set(0, Pointer::c_string("kiwi")?)?;
    assert_eq!((texts(&words)?.join(" "), totals().0), ("kiwi fig pear".to_owned(), 4));
    Ok(())
}

#[test]
fn an_address_from_c_has_a_length_only_inside_a_target() -> Result<()> {
    let _exclusive = exclusive();
    let mut end = PointerArray::from_strings(["42 apples"])?;
    // SAFETY: the array keeps the string alive, and has a slot for `strtol` to write.
    assert_eq!(unsafe { libc::strtol(end.get(0)?.as_ptr(), end.as_mut_ptr(), 10) }, 42);
    assert_eq!(texts(&end)?, [" apples"]);
    // SAFETY: as above, with a static string.
    unsafe { libc::strtol(c"7 figs".as_ptr(), end.as_mut_ptr(), 10) };
    assert_eq!((end.get(0)?.len(), end.get(0)?.is_owned()), (None, false));
    Ok(())
}

#[test]
fn a_scope_backs_the_pointer_fields_of_a_struct() -> Result<()> {
    unsafe extern "C" fn number_edges(params: *const Params) {
        // SAFETY: the test passes a name and `count` edges.
        unsafe {
            let Params { name, count, edges } = *params;
            for (index, &letter) in CStr::from_ptr(name).to_bytes()[..count].iter().enumerate() {
                (*edges.add(index)).to_port = letter;
            }
        }
    }
    let _exclusive = exclusive();
    let scope = PointerScope::new();
    let edges = scope.allocate::<Edge>(2)?;
    let name = scope.attach(Pointer::c_string("IB")?).as_ptr();
    let params = Pointer::from_value(Params { name, count: 2, edges: edges.as_mut_ptr() })?;
    // SAFETY: the scope keeps both targets alive.
    unsafe { number_edges(params.as_ptr()) };
    assert_eq!([edges.get(0)?.to_port, edges.get(1)?.to_port], *b"IB");
    Ok(())
}
