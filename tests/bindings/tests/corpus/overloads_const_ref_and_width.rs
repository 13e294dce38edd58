use std::ffi::CStr;

use pontoon_fixtures::overloads_const_ref_and_width::scale::*;

fn say_all<const N: usize>(names: [Option<&CStr>; N]) {
    say!("{}", names.map(|name| name.unwrap().to_string_lossy()).join(", "));
}

fn main() {
    let mut tray = Tray::new(5);
    *tray.load_mut() = 40;
    say!("load {} writes {}", tray.load(), tray.writes());
    say!("take {}", tray.take_mut());
    say!("take {}", tray.take());
    say!("take {}", tray.take_rvalue());
    say!("left {}", tray.load());
    say_all([weigh(true), weigh_char(97), weigh_signed_char(1), weigh_unsigned_char(1)]);
    say_all([weigh_int(1), weigh_wchar_t(97), weigh_long(1), weigh_long_long(1), weigh_size_t(1), weigh1(1)]);
    say_all([place(&mut tray), place_const_Tray_ref(&tray), place_Tray_rvalue(Tray::new(1))]);
}

twin!();
