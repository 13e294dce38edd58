use std::ffi::CStr;

use pontoon::{Complex, LongDouble, Pointer, PointerScope, Result};
use pontoon_fixtures::c_types::*;

#[test]
fn globals_are_the_librarys_own() {
    assert_eq!((meter_scale, meter_limit), ([0.5, 1.5, 2.5], 40));
    // SAFETY: no other test uses these variables, and the unit is a string literal.
    unsafe {
        assert_eq!(CStr::from_ptr(meter_unit), c"kWh");
        meter_count += 1;
        set_meter_per_thread(meter_per_thread() + 1);
    }
    assert_eq!(meter_read(), 307);
    assert_eq!(std::thread::spawn(|| meter_read()).join().unwrap(), 306);
}

#[test]
fn a_flexible_array_starts_where_c_puts_it() {
    assert_eq!(size_of::<packet>(), 4);
    // SAFETY: the packet has room for its count, and is freed once.
    unsafe {
        let made = packet_new(3);
        (*made).samples_mut(3).copy_from_slice(&[1, 20, 300]);
        assert_eq!((packet_sum(made), (*made).samples((*made).count.into())), (321, &[1, 20, 300][..]));
        packet_free(made);
    }
}

#[test]
fn long_double_keeps_all_its_bits() {
    let one = LongDouble::from(1.0);
    assert_eq!(precise_add(one, 0, precise_epsilon()).to_bits(), one.to_bits() + 1);
}

#[test]
fn long_double_among_other_arguments_and_in_a_struct() {
    assert_eq!(precise_add(0.25.into(), 2, 1.0.into()).to_f64(), 3.25);
    let half = precise_halve(*precise::default().set_tag(1).set_value(5.0.into()));
    assert_eq!((half.tag, half.value.to_f64()), (2, 2.5));
}

#[test]
fn wide_integers_pass_in_registers_and_on_the_stack() {
    assert_eq!(wide_multiply(-3, 1 << 100), -3 << 100);
    assert_eq!(wide_sixth(1, 2, 3, 4, 5, 1 << 127), (1 << 127) + 15);
}

#[test]
fn complex_numbers_of_each_width() {
    let product = complex_multiply(Complex { re: 1.0, im: 2.0 }, Complex { re: 3.0, im: -1.0 });
    assert_eq!(product, Complex { re: 5.0, im: 5.0 });
    assert_eq!(complex_narrow(Complex { re: 0.5.into(), im: 8.0.into() }), Complex { re: 0.5, im: 8.0 });
}

#[test]
fn union_members_share_their_bytes() {
    let negated = number_negate(*number::default().set_real(1.0));
    assert_eq!((negated.real(), negated.bytes()), (-1.0, (-1f32).to_ne_bytes()));
}

#[test]
fn a_macro_that_renames_a_function_is_that_function() {
    assert_eq!(version(), 2);
}

#[test]
fn c_writes_at_a_pointers_position() -> Result<()> {
    let mut values = Pointer::filled(5, -1)?;
    values.set_position(1)?;
    // SAFETY: three elements lie between the position and the limit.
    unsafe { squares_fill(values.as_mut_ptr(), 3) };
    values.set_position(0)?;
    assert_eq!(values.to_vec()?, [-1, 0, 1, 4, -1]);
    Ok(())
}

#[test]
fn a_pointer_backs_a_pointer_field() -> Result<()> {
    extern "C" fn negate(value: i32) -> i32 {
        -value
    }
    let scope = PointerScope::new();
    let values = scope.attach(Pointer::from_slice(&[1, 2, 30])?);
    let mut all = Pointer::<series>::new(2)?;
    all.get_mut(0)?.set_values(values.as_ptr()).set_count(3);
    all.get_mut(1)?.set_values(values.as_ptr()).set_count(2).set_map(Some(negate));
    // SAFETY: the scope keeps the values alive, and neither count passes their end.
    let sums = unsafe { (series_sum(all.as_ptr()), series_sum(all.offset(1)?.as_ptr())) };
    assert_eq!((sums, Pointer::<series>::offset_of("count")?), ((33, -3), 8));
    Ok(())
}
