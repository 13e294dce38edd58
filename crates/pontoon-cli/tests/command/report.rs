//! Nothing that is selected vanishes from `report.json`, and what is bound in part says why.

use crate::project::{Project, assert_mentions};

const HEADER: &str = r#"
#include <compare>
void retired() __attribute__((unavailable));
template <class T> struct Box {
    template <class U> Box(U) {}
    template <class U> U as() const;
};
using IntBox = Box<int>;
struct Fixed { Fixed &operator=(Fixed &&) = delete; ~Fixed() {} };
struct Owner { Fixed part; };
struct Number { int value; };
namespace inner { inline int twice(int x) { return 2 * x; } inline int half(int x) { return x / 2; } }
using inner::twice;
using inner::half;
inline int half(int x, int y) { return x + y; }
struct Version {
    int major;
    friend auto operator<=>(const Version &, const Version &) = default;
    template <class T> friend bool operator&(const Version &, T) { return true; }
};
inline Number operator+(const Number &, long) { return {1}; }
inline Number operator+(const Number &, long long) { return {2}; }
"#;

#[test]
fn each_declaration_has_an_entry_that_explains_it() {
    let project = Project::with(&[("lib.hpp", HEADER)]);
    project.bind("lib.hpp --safe * -- -std=c++20");
    let report = project.report();
    for (name, key, text) in [
        ("retired", "reason", "unavailable"),
        ("Box<int>::as", "reason", "it is a template"),
        ("Box<int>::Box", "reason", "it is a template"),
        ("operator==", "rust", "fn op_eq(arg0: &Version, arg1: &Version)"),
        ("operator&", "reason", "it is a template"),
        ("twice", "rust", "use inner::twice as twice"),
        ("half", "reason", "another declaration has its name"),
        ("Owner::part", "note", "it has no `set_part`"),
        ("operator+", "note", "it has no `Add`, because another overload takes the same Rust types"),
    ] {
        let found = report.iter().filter(|entry| entry["name"] == name).find_map(|entry| entry[key].as_str());
        assert_mentions(found.unwrap_or_else(|| panic!("{name} has no {key}")), &[text]);
    }
}
