//! A preset that inherits another uses its Rust types.

use crate::project::{Project, assert_mentions};

const PAINT: &str = "\
#pragma once
#include <string>
namespace paint {
enum class Finish { Matt, Gloss };
struct Colour { int red; };
class Tin {
public:
    explicit Tin(std::string label) : label_(label) {}
    virtual ~Tin() = default;
    std::string label() const { return label_; }
private:
    std::string label_;
};
}
";

const WALL: &str = r#"
#include "../paint/paint.hpp"
namespace wall {
struct Leftover : paint::Tin { using Tin::Tin; };
inline paint::Tin buy(paint::Colour colour, paint::Finish finish) {
    return paint::Tin(std::to_string(colour.red) + (finish == paint::Finish::Gloss ? " gloss" : " matt"));
}
inline Leftover cover(const paint::Tin &tin) { return Leftover("half of " + tin.label()); }
}
"#;

const MAIN: &str = r#"
use paint::paint::{Colour, Finish, Tin};
use wall::wall::{buy, cover};

fn main() -> wall::pontoon::Result<()> {
    let tin = buy(Colour { red: 7 }, Finish::Gloss)?;
    println!("{}", cover(&tin)?.upcast::<Tin>().label()?);
    Ok(())
}
"#;

fn preset(name: &str, parents: &str) -> String {
    format!("version = 1\nname = '{name}'\nheaders = ['{name}.hpp']\nsafe = ['*']\ninherits = [{parents}]\n")
}

#[test]
fn values_of_the_parents_types_pass_between_the_crates() {
    let project = Project::with(&[
        ("paint/paint.hpp", PAINT),
        ("paint/pontoon.toml", &preset("paint", "")),
        ("wall/wall.hpp", WALL),
        ("wall/pontoon.toml", &preset("wall", "'../paint'")),
    ]);
    project.bind("--preset wall/pontoon.toml");
    let crates = [("wall", project.path("out")), ("paint", project.path("out/paint"))];
    assert_eq!(project.run_program("decorate", &crates, MAIN), "half of 7 gloss\n");
}

#[test]
fn a_cycle_or_an_unknown_parent_is_refused() {
    let project = Project::with(&[
        ("hen/pontoon.toml", &preset("hen", "'../egg'")),
        ("egg/pontoon.toml", &preset("egg", "'../hen'")),
        ("orphan/pontoon.toml", &preset("orphan", "'../nobody'")),
    ]);
    assert_mentions(&project.refusal("--preset hen"), &["inherits itself", "hen/pontoon.toml -> ", "egg/"]);
    assert_mentions(&project.refusal("--preset orphan"), &["`../nobody`", "`inherits`"]);
}
