//! Creates a table, and queries it through a callback.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

use ::sqlite3::*;

unsafe extern "C" fn collect(
    cells: *mut c_void,
    count: c_int,
    values: *mut *mut c_char,
    names: *mut *mut c_char,
) -> c_int {
    for at in 0..count as usize {
        // SAFETY: `cells` is `main`'s vector, and SQLite gives `count` strings in each array.
        unsafe {
            let [name, value] = [names, values].map(|texts| CStr::from_ptr(*texts.add(at)).to_string_lossy());
            (*cells.cast::<Vec<String>>()).push(format!("{name}={value}"));
        }
    }
    0
}

fn main() {
    let script = c"CREATE TABLE boats (name TEXT, metres INTEGER);
        INSERT INTO boats VALUES ('Ferry', 12), ('Pontoon', 40), ('Canoe', 4);
        SELECT * FROM boats WHERE metres > 10 ORDER BY metres DESC;
        SELECT * FROM absent;";
    let (mut database, mut cells) = (null_mut(), Vec::<String>::new());
    // SAFETY: the database is open between these calls, and the callback's context outlives them.
    unsafe {
        assert_eq!(sqlite3_libversion_number(), SQLITE_VERSION_NUMBER);
        assert_eq!(sqlite3_open(c":memory:".as_ptr(), &mut database), SQLITE_OK);
        let status =
            sqlite3_exec(database, script.as_ptr(), Some(collect), (&raw mut cells).cast(), null_mut());
        assert_eq!(status, SQLITE_ERROR);
        println!("{}\n{}", cells.join("\n"), CStr::from_ptr(sqlite3_errmsg(database)).to_string_lossy());
        assert_eq!(sqlite3_close(database), SQLITE_OK);
    }
}
