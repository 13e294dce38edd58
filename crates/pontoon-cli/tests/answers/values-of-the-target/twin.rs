use std::ffi::c_char;

use case::pontoon::{Result, VaList};
use case::*;

unsafe extern "C" fn show(format: *const c_char, arguments: *mut VaList) {
    println!("{}", unsafe { formatted(format, arguments) }.unwrap());
}

unsafe extern "C" fn area(times: i32, shape: Box, more: f32) -> f64 {
    f64::from(times) * shape.all()[3] + shape.all()[0] + f64::from(more)
}

struct Shown;

impl LoggerImpl for Shown {
    fn log(&self, _: &mut LoggerSubclass, format: *const c_char, arguments: *mut VaList) {
        unsafe { show(format, arguments) }
    }
}

fn main() -> Result<()> {
    println!("{HIGH} {WIDE} {DIGITS} {} {}", widened(HIGH)?, narrowed(250)?);
    println!("{} {:.17}", u8::from(is_a_third(THIRD)?), THIRD.to_f64());
    println!("{} {} {} {}", size_of::<Flags>(), align_of::<Flags>(), flags()?.low(), flags()?.high());
    println!("{}", size_of::<Lanes>());
    unsafe {
        println!("{}", measure(Some(area))?);
        with_list(|format, arguments| show(format, arguments))?;
        with_list_in_c(Some(show))?;
    }
    Logger::implement(Shown)?.greet()?;
    println!("{}", u8::from(first_virtual()?.is_null()));
    println!("{}", jam().unwrap_err().exception().and_then(|it| it.downcast_ref::<Jam>()).unwrap().tray());
    Ok(())
}
