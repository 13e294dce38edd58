use std::ffi::CStr;

use pontoon_fixtures::cast_and_initializer_macros::*;

fn main() {
    say!("any {KILN_ANY} in {} bytes", size_of_val(&KILN_ANY));
    say!("wrapped {KILN_WRAPPED} in {} bytes", size_of_val(&KILN_WRAPPED));
    say!("half {KILN_HALF} huge {KILN_HUGE}");
    say!("ratio {KILN_RATIO:.2} in {} bytes", size_of_val(&KILN_RATIO));
    say!("range bytes {KILN_RANGE_BYTES} shelves {KILN_SHELVES}");
    say!("codes {KILN_CODE_FIRE:x} {:x}", KILN_CODE(2, 9));
    let config = KILN_CONFIG_INIT;
    // SAFETY: each label is a string literal, or the sentinel that the library checks for.
    unsafe {
        say!("labels {} {}", kiln_label_length(KILN_BRAND.as_ptr()), kiln_label_length(KILN_NO_LABEL));
        say!("bisque {}", kiln_range_width(KILN_RANGE_BISQUE));
        let label = CStr::from_ptr(config.label).to_string_lossy();
        say!("valid {} {label} {} {:.1}", kiln_config_valid(&config), config.range.high, config.ramp);
    }
}

twin!();
