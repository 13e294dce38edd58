//! Loading at first use, against small C libraries. Each test has its own library names, because
//! loaded libraries are shared by the whole process.

use std::ffi::c_void;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::ptr::NonNull;

use pontoon::{ErrorKind, Library, Symbol};
use tempfile::TempDir;

/// A folder on the test program's own file system, so that the program can be linked into it.
fn scratch() -> TempDir {
    tempfile::Builder::new().prefix("library é ").tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

fn compile(folder: &Path, name: &str, source: &str) {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("source.c"), source).unwrap();
    let arguments = ["-shared", "-fPIC", "source.c", &format!("-Wl,-soname,{name}"), "-o", name];
    assert!(Command::new("cc").args(arguments).current_dir(folder).status().unwrap().success());
}

/// Compiles a library whose function `answer` returns `value`.
fn compile_answer(folder: &Path, name: &str, value: i32) {
    compile(folder, name, &format!("int answer(void) {{ return {value}; }}"));
}

fn library(names: &'static [&'static str], folders: &[&Path]) -> &'static Library {
    let folders =
        folders.iter().map(|folder| &*folder.to_str().unwrap().to_owned().leak()).collect::<Vec<_>>();
    // SAFETY: the libraries of these tests have no initialisers.
    Box::leak(Box::new(unsafe { Library::new(names, &["PONTOON_TEST_ROOT"], folders.leak()) }))
}

fn call(address: NonNull<c_void>) -> i32 {
    // SAFETY: every symbol that these tests call is an `int (void)`.
    unsafe { std::mem::transmute::<*mut c_void, extern "C" fn() -> i32>(address.as_ptr())() }
}

fn answer(library: &Library) -> i32 {
    call(library.symbol("answer").unwrap())
}

#[test]
fn statics_as_generated_reach_a_system_library() {
    // SAFETY: the C library is already loaded and initialised.
    static LIBC: Library = unsafe { Library::new(&["libc.so.6"], &[], &[]) };
    static SYMBOL: Symbol = Symbol::new(&LIBC, c"getpid");
    assert_eq!(call(SYMBOL.address().unwrap()) as u32, std::process::id());
    assert!(LIBC.path().unwrap().is_absolute());
}

#[test]
fn places_come_before_names_and_names_are_in_order() {
    let scratch = scratch();
    let (near, far) = (scratch.path().join("near"), scratch.path().join("far"));
    compile_answer(&far, "liborder.so.3", 3);
    compile_answer(&near, "liborder.so.2", 2);
    compile_answer(&near, "liborder.so.1", 1);
    let library = library(&["liborder.so.3", "liborder.so.2", "liborder.so.1"], &[&near, &far]);
    assert_eq!(answer(library), 2);
    assert_eq!(library.path().unwrap(), near.join("liborder.so.2"));
}

#[test]
fn a_copy_already_in_the_process_wins() {
    let scratch = scratch();
    let (theirs, ours) = (scratch.path().join("theirs"), scratch.path().join("ours"));
    compile_answer(&theirs, "libshared.so.1", 1);
    compile_answer(&ours, "libshared.so.1", 2);
    library(&["libshared.so.1"], &[&theirs]).load().unwrap();
    let library = library(&["libshared.so.1"], &[&ours]);
    assert_eq!(answer(library), 1);
    assert_eq!(library.path().unwrap(), theirs.join("libshared.so.1"));
}

/// Runs itself again in a child with an empty environment, removing one copy at a time.
#[test]
fn the_search_goes_from_variable_to_build_folder_to_program_folder_to_loader() {
    const NAME: &str = "libsearch.so.1";
    if let Some(built) = std::env::var_os("PONTOON_TEST_BUILD_FOLDER") {
        println!("<{}>", answer(library(&[NAME], &[Path::new(&built)])));
        return;
    }
    let scratch = scratch();
    let folders =
        ["root/lib", "root/lib64", "built", "program", "system"].map(|name| scratch.path().join(name));
    for (folder, value) in folders.iter().zip(0..) {
        compile_answer(folder, NAME, value);
    }
    let program = scratch.path().join("program/test");
    fs::hard_link(std::env::current_exe().unwrap(), &program).unwrap();
    for (value, folder) in folders.iter().enumerate() {
        let output = Command::new(&program)
            .args(["the_search_goes_from_variable", "--nocapture"])
            .env_clear()
            .env("PONTOON_TEST_ROOT", scratch.path().join("root"))
            .env("PONTOON_TEST_BUILD_FOLDER", scratch.path().join("built"))
            .env("LD_LIBRARY_PATH", scratch.path().join("system"))
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("<{value}>")), "{output:?}");
        fs::remove_file(folder.join(NAME)).unwrap();
    }
}

#[test]
fn a_missing_library_is_an_error_with_every_place_and_the_loaders_reasons() {
    let scratch = scratch();
    let [empty, text, unresolved] = ["empty", "text", "unresolved"].map(|name| scratch.path().join(name));
    fs::create_dir(&text).unwrap();
    fs::write(text.join("libabsent.so.1"), "not a library ".repeat(20)).unwrap();
    compile(&unresolved, "libabsent.so.1", "int nowhere(void); int answer(void) { return nowhere(); }");

    let error = library(&["libabsent.so.1"], &[&empty, &text, &unresolved]).load().unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Load(_)));
    let message = error.to_string();
    for part in [
        "cannot load libabsent.so.1".to_owned(),
        "PONTOON_TEST_ROOT: not set".to_owned(),
        format!("{}/libabsent.so.1: no such file", empty.display()),
        format!("{}/libabsent.so.1: invalid ELF header", text.display()),
        format!("{}/libabsent.so.1: undefined symbol: nowhere", unresolved.display()),
        std::env::current_exe().unwrap().with_file_name("libabsent.so.1").display().to_string(),
        "the system's loader: libabsent.so.1: cannot open".to_owned(),
    ] {
        assert!(message.contains(&part), "{part:?} is not in:\n{message}");
    }
}

#[test]
fn a_broken_copy_is_passed_over() {
    let scratch = scratch();
    fs::write(scratch.path().join("libbroken.so.1"), "").unwrap();
    let good = scratch.path().join("good");
    compile_answer(&good, "libbroken.so.1", 5);
    assert_eq!(answer(library(&["libbroken.so.1"], &[scratch.path(), &good])), 5);
}

#[test]
fn a_failed_search_is_not_repeated() {
    let scratch = scratch();
    let early = library(&["liblate.so.1"], &[scratch.path()]);
    let message = early.load().unwrap_err().to_string();
    compile_answer(scratch.path(), "liblate.so.1", 6);
    assert_eq!(Symbol::new(early, c"answer").address().unwrap_err().to_string(), message);
    assert_eq!(answer(library(&["liblate.so.1"], &[scratch.path()])), 6);
}

#[test]
fn a_missing_symbol_is_named_with_its_library_and_spares_the_others() {
    let scratch = scratch();
    compile_answer(scratch.path(), "libold.so.1", 7);
    let library = library(&["libold.so.1"], &[scratch.path()]);
    let message = Symbol::new(library, c"newer").address().unwrap_err().to_string();
    let expected = format!("{}/libold.so.1 has no symbol `newer`", scratch.path().display());
    assert!(message.starts_with(&expected), "{message}");
    assert!(library.symbol("ans\0wer").is_err() && library.symbol("").is_err());
    assert_eq!(answer(library), 7);
}

#[test]
fn nonsense_names_are_errors() {
    for names in [&[][..], &[""], &["lib\0.so"]] {
        // SAFETY: no library has these names.
        let library = unsafe { Library::new(names, &["", "A=B", "A\0"], &["", "\0"]) };
        assert!(library.load().is_err(), "{names:?}");
    }
}

#[test]
fn racing_threads_get_one_address() {
    let scratch = scratch();
    compile_answer(scratch.path(), "librace.so.1", 8);
    let symbol = Symbol::new(library(&["librace.so.1"], &[scratch.path()]), c"answer");
    let barrier = std::sync::Barrier::new(8);
    let addresses = std::thread::scope(|scope| {
        let race = || {
            barrier.wait();
            symbol.address().unwrap().addr()
        };
        [(); 8].map(|()| scope.spawn(race)).map(|thread| thread.join().unwrap())
    });
    assert_eq!(addresses, [symbol.address().unwrap().addr(); 8]);
    assert_eq!(call(symbol.address().unwrap()), 8);
}
