//! Classes with random operators, conversions and constructors, called from Rust and from C++.
//!
//! Each function adds its number and its operands to a trace, so a call that reaches another overload
//! shows. Rust calls it by name and through its trait, and both must print what C++ prints.
//! `PONTOON_TEST_SEED` tries another library.

mod cxx;
mod model;
mod promised;
mod rust;

use pontoon_shim::Language;

use crate::project::Project;
use crate::random_abi::Random;
use model::{CLASSES, Function, Holding, Kind};

const SEED: u64 = 1;

/// How many functions there are.
const SIZE: usize = 300;

fn preset() -> String {
    let relocatable = (0..CLASSES.len()).filter(|&class| CLASSES[class] == Holding::Relocatable);
    let relocatable: Vec<String> = relocatable.map(|class| format!("C{class}")).collect();
    format!(
        "version = 1\nname = \"operators\"\nheaders = [\"operators.hpp\"]\nsafe = [\"*\"]\n\
         exclude = [\"support::*\"]\nrelocatable = {relocatable:?}\n"
    )
}

/// The Rust signature of the function on each line. Every one must be bound.
fn signatures(project: &Project, header: &cxx::Header) -> Vec<String> {
    let bound = project.bound();
    let signature = |(at, line): (usize, &usize)| {
        let place = format!("operators.hpp:{line}");
        let entry = bound.iter().find(|entry| entry["location"].as_str().unwrap().ends_with(&place));
        let entry = entry.unwrap_or_else(|| panic!("this is not bound: {}", header.declaration(at)));
        entry["rust"].as_str().unwrap().to_owned()
    };
    header.lines.iter().enumerate().map(signature).collect()
}

/// The two programs, C++ and Rust, that make the same calls. Each line that they print names its function.
fn callers(
    functions: &[Function],
    header: &cxx::Header,
    signatures: &[String],
    random: &mut Random,
) -> (String, String) {
    let is_safe: Vec<bool> = signatures.iter().map(|signature| !signature.starts_with("unsafe")).collect();
    let promised = promised::promised(functions, &is_safe);
    assert!(promised.iter().filter(|&&is_promised| is_promised).count() > SIZE / 5);

    let mut cxx = "#include <cstdio>\n#include <sstream>\n#include <utility>\n#include \"operators.hpp\"\n\
                   int main() {\n"
        .to_owned();
    let mut rust = format!("{}fn main() {{\n", rust::PRELUDE);
    for (at, function) in functions.iter().enumerate() {
        let values = [random.next() % 97, random.next() % 97];
        let mut ways = if promised[at] { rust::by_traits(function) } else { Vec::new() };
        // Rust has no stream to call it with.
        if function.kind != Kind::Print {
            ways.push(format!("unsafe {{ {} }}", rust::by_name(function, &signatures[at])));
        }
        let variables = rust::variables(function, &values);
        let declaration = header.declaration(at).split('{').next().unwrap().trim();
        cxx += &format!("{{ {} long trace = take_trace();\n", cxx::call(function, &values));
        for expression in ways {
            let label = format!("{declaration} as {expression}");
            cxx += &format!("printf(\"%s: %ld %ld\\n\", {label:?}, result, trace);\n");
            // A closure for each keeps `main` small, and so quick to compile.
            rust += &format!(
                "(|| {{ {variables}let result = {expression}; \
                 println!(\"{{}}: {{result}} {{}}\", {label:?}, take_trace()); }})();\n"
            );
        }
        cxx += "}\n";
    }
    (cxx + "}\n", rust + "}\n")
}

#[test]
fn named_functions_and_traits_give_what_cxx_gives() {
    let seed = Random::seed(SEED);
    let mut random = Random(seed);
    let functions = model::functions(&mut random, SIZE);
    let header = cxx::header(&functions);
    let project = Project::with(&[("operators.hpp", &header.text), ("pontoon.toml", &preset())]);
    project.bind("--preset pontoon.toml");

    let (cxx, rust) = callers(&functions, &header, &signatures(&project, &header), &mut random);
    project.write("main.cpp", cxx);
    let expected = project.run_original(Language::Cxx, &["-std=c++17", "main.cpp"]);
    let printed = project.run_program("random-operators", &[("operators", project.path("out"))], &rust);

    let wrong: Vec<_> = printed.lines().zip(expected.lines()).filter(|(rust, cxx)| rust != cxx).collect();
    assert!(expected.lines().count() > SIZE);
    assert!(printed == expected, "with the seed {seed}, Rust and C++ differ in {wrong:#?}");
}
