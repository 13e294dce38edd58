//! Fields, globals and `Default` need no vouching, so they have to be sound for every class.

use crate::project::{Project, assert_mentions, succeed};

const HEADER: &str = r#"
#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
inline int pool[4] = {1, 2, 3, 4};
struct Window { std::span<int> cells{pool}; std::span<const int> seen{pool}; };
inline const std::span<int> everything{pool};
inline thread_local const std::string thread_name = std::string(40, 'a');
inline thread_local const std::string_view thread_start = thread_name;
struct Lock { std::unique_ptr<int> id; };
inline thread_local const Lock thread_lock{};

struct Page { std::string body = std::string(40, 'a'), title; std::string_view head = body; };
struct Book { Page page; };
struct Text { std::string letters; };
struct Quote : Text { Quote() : first(this->letters.data()) {} const char *first; };
struct Cache { std::unique_ptr<int> value; void fill() { last = value.get(); } private: int *last = nullptr; };
struct Slice { std::shared_ptr<std::string> text; const char *start = text->data(); };
struct Sliced { Slice slice; };

struct Label { char letters[16] = "hello"; std::string_view text{letters, 5}; };
struct Shelf { int number = 1; private: std::array<Label, 2> labels; };
struct Ring { Ring *next = this; };
struct Pair { int first = 0; int &chosen = first; };
struct Cell { int x = 0; void aim() { at = &x; } int *at = nullptr; };
template <class T> struct Small { T local[4]; T *data = local; };
using SmallInts = Small<int>;

struct Range { const int *begin = pool; int size = 4; const int *end = begin + size; };
struct Cursor { const char *names[2]; const char *name; void pick(int i) { name = names[i]; } };
struct Walker { struct Node { int value; Node *next; } *node; int *value; void step() { node = node->next; value = &node->value; } };
struct Tail { std::string_view all, rest; void skip(int n) { rest = all.substr(n); } };
"#;

const PROGRAM: &str = r#"
fn main() {
    let name = std::thread::spawn(case::thread_name).join().unwrap();
    let label = Box::new(case::Label::new());
    println!("{} {} {}", name.len(), label.text(), case::Window::default().seen()[3]);
}
"#;

#[test]
fn what_could_dangle_or_alias_is_unsafe_copied_or_never_moved() {
    let project = Project::with(&[("case.hpp", HEADER)]);
    project.bind("case.hpp -- -std=c++20");
    let code = project.read("out/src/bindings.rs");
    let has = |text: String| code.contains(&text);
    for name in [
        "cells",
        "everything",
        "thread_lock",
        "set_body",
        "body_mut",
        "set_page",
        "set_letters",
        "set_value",
        "set_text",
    ] {
        assert!(has(format!("pub unsafe fn {name}")), "{name} is safe");
    }
    for name in [
        "seen",
        "thread_name",
        "thread_start",
        "body",
        "head",
        "set_title",
        "set_slice",
        "page_mut",
        "letters_mut",
    ] {
        assert!(has(format!("pub fn {name}")), "{name} is not safe");
    }
    let is_copy = |class| has(format!("#[derive(Clone, Copy)]\n    pub struct {class}"));
    for class in ["Label", "Shelf", "Ring", "Pair", "Cell", "SmallInts"] {
        assert!(has(format!("pub struct {class} ")) && !is_copy(class), "{class} can be moved");
    }
    for class in ["Window", "Range", "Cursor", "Walker", "Tail"] {
        assert!(is_copy(class), "{class} is no plain value");
    }
    assert_mentions(&code, &["another member may point into `body`", "a `Label` points into itself"]);

    project.write_program("no-promise", &[("case", project.path("out"))], "", PROGRAM);
    assert_eq!(succeed(&mut project.cargo("run", "app")), "40 hello 4\n");
}
