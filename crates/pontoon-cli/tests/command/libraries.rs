//! Generated crates that link to installed libraries.

use crate::project::{Project, succeed};

const TOLL_HEADER: &str = "extern int toll_rate;\nint toll_for(int axles);\nint toll_unbuilt(void);\n";
const TOLL_SOURCE: &str = "int toll_rate = 3;\nint toll_for(int axles) { return axles * toll_rate; }\n";

#[test]
fn a_library_in_its_own_folder_needs_no_search_path() {
    let project = Project::with(&[("toll.h", TOLL_HEADER), ("private/toll.c", TOLL_SOURCE)]);
    succeed(&mut project.command("cc", "-shared -fPIC private/toll.c -o private/libtoll.so"));
    project.bind("toll.h --link toll --safe toll_for -- -Lprivate");
    assert!(project.bound().iter().all(|entry| entry["name"] != "toll_unbuilt"));

    let main = r#"fn main() { unsafe { toll::toll_rate += 1 }; println!("{}", toll::toll_for(5)); }"#;
    assert_eq!(project.run_program("pay", &[("toll", project.path("out"))], main), "20\n");
}

#[test]
fn sqlite_binds_with_no_preset_and_answers_through_a_callback() {
    let project = Project::with(&[]);
    project.bind("sqlite3.h --link sqlite3");
    let main = include_str!("../programs/sqlite.rs");
    let printed = project.run_program("query", &[("sqlite3", project.path("out"))], main);
    assert_eq!(printed, "name=Pontoon\nmetres=40\nname=Ferry\nmetres=12\nno such table: absent\n");
}
