//! Random structs go through random signatures, called from Rust and from C++. Both must print the same.
//!
//! Each function hashes every scalar of its arguments, and fills its result from the hash.
//! `PONTOON_TEST_SEED` tries another library.

mod model;

use pontoon_shim::Language;

use crate::project::Project;
pub use model::Random;
use model::{Function, Library, SCALARS, Type};

const SEED: u64 = 4;

/// How many structs there are, and how many functions.
const SIZE: usize = 80;

fn declaration(ty: &Type, name: &str) -> String {
    match ty {
        Type::Scalar(scalar, None) => format!("{} {name}", SCALARS[*scalar].0),
        Type::Scalar(scalar, Some(width)) => format!("{} {name} : {width}", SCALARS[*scalar].0),
        Type::Array(element, len) => declaration(element, &format!("{name}[{len}]")),
        Type::Record(record) => format!("S{record} {name}"),
    }
}

fn prototype(at: usize, function: &Function) -> String {
    let params = function.params.iter().enumerate().map(|(at, ty)| declaration(ty, &format!("a{at}")));
    declaration(&function.result, &format!("f{at}({}) NOEXCEPT", params.collect::<Vec<_>>().join(", ")))
}

fn header(library: &Library) -> String {
    let mut text =
        "#include <stdbool.h>\n#include <stdint.h>\n#ifdef __cplusplus\n#define NOEXCEPT noexcept\n\
                    #else\n#define NOEXCEPT\n#endif\n"
            .to_owned();
    for (at, record) in library.records.iter().enumerate() {
        let fields =
            record.fields.iter().enumerate().map(|(at, ty)| declaration(ty, &format!("m{at}")) + "; ");
        let (keyword, fields) =
            (if record.is_union { "union" } else { "struct" }, fields.collect::<String>());
        text += &format!("typedef {keyword} {} S{at} {{ {fields}}} S{at};\n", record.attribute);
    }
    text + &library.functions.iter().enumerate().map(|(at, it)| prototype(at, it) + ";\n").collect::<String>()
}

fn source(library: &Library) -> String {
    let mut text = "#include \"random.h\"\n".to_owned();
    for (at, function) in library.functions.iter().enumerate() {
        text += &format!(
            "{} {{\nuint64_t h = 1;\n{};\n",
            prototype(at, function),
            declaration(&function.result, "r")
        );
        for (at, ty) in function.params.iter().enumerate() {
            text.extend(
                library.leaves(ty).iter().map(|it| format!("h = (h + (int64_t)a{at}{}) * MIX;\n", it.c)),
            );
        }
        let leaves = library.leaves(&function.result);
        text.extend(leaves.iter().map(|it| format!("h *= MIX; r{} = h >> {};\n", it.c, 64 - it.bits())));
        text += "return r;\n}\n";
    }
    text.replace("MIX", "0x9e3779b97f4a7c15u")
}

/// A Rust expression that takes its scalars from `values`, in the order of the leaves.
fn rust_value(library: &Library, ty: &Type, values: &mut impl Iterator<Item = i64>) -> String {
    match ty {
        Type::Scalar(0, _) => (values.next() == Some(1)).to_string(),
        Type::Scalar(scalar, _) => format!("{}i64 as {}", values.next().unwrap(), SCALARS[*scalar].1),
        Type::Array(element, len) => {
            format!("[{}]", (0..*len).map(|_| rust_value(library, element, values) + ",").collect::<String>())
        }
        Type::Record(at) => {
            let record = &library.records[*at];
            let set =
                |at: &usize| format!("s.set_m{at}({}); ", rust_value(library, &record.fields[*at], values));
            format!(
                "{{ let mut s = S{at}::default(); {}s }}",
                record.live.iter().map(set).collect::<String>()
            )
        }
    }
}

/// The two programs, C++ and Rust, that make the same calls.
fn callers(library: &Library, random: &mut Random) -> (String, String) {
    let mut cxx = "#include <stdio.h>\nint main() {\n".to_owned();
    let mut rust = "#![allow(unused)]\nuse random::*;\nfn main() { unsafe {\n".to_owned();
    for (at, function) in library.functions.iter().enumerate() {
        let (mut names, mut arguments) = (Vec::new(), Vec::new());
        cxx += "{\n";
        for (at, ty) in function.params.iter().enumerate() {
            let leaves = library.leaves(ty);
            let values: Vec<i64> = leaves.iter().map(|leaf| leaf.value(random)).collect();
            cxx += &format!("{} = {{}};\n", declaration(ty, &format!("a{at}")));
            cxx.extend(
                leaves.iter().zip(&values).map(|(leaf, value)| format!("a{at}{} = {value}ll;\n", leaf.c)),
            );
            names.push(format!("a{at}"));
            arguments.push(rust_value(library, ty, &mut values.into_iter()));
        }
        cxx += &format!("auto r = f{at}({});\n", names.join(", "));
        rust += &format!("let r = f{at}({});\n", arguments.join(", "));
        for leaf in library.leaves(&function.result) {
            cxx += &format!("printf(\"f{at}{0} %lld\\n\", (long long)r{0});\n", leaf.c);
            rust += &format!("println!(\"f{at}{} {{}}\", r{}.clone() as i64);\n", leaf.c, leaf.rust);
        }
        cxx += "}\n";
    }
    (cxx + "}\n", rust + "} }\n")
}

fn compare(language: &str, extension: &str) {
    let seed = Random::seed(SEED);
    let mut random = Random(seed);
    let library = Library::new(&mut random, SIZE);
    let (header, source, (cxx, rust)) = (header(&library), source(&library), callers(&library, &mut random));
    let file = format!("random.{extension}");
    let project =
        Project::with(&[("random.h", &header), (&file, &source), ("main.cpp", &(source.clone() + &cxx))]);
    let expected = project.run_original(Language::Cxx, &["main.cpp"]);

    project.bind(&format!("random.h --source {file} --lang {language}"));
    let printed =
        project.run_program(&format!("random-{extension}"), &[("random", project.path("out"))], &rust);
    let wrong: Vec<_> = printed.lines().zip(expected.lines()).filter(|(rust, cxx)| rust != cxx).collect();
    assert!(expected.lines().count() >= SIZE);
    assert!(printed == expected, "with the seed {seed}, Rust and C++ differ in {wrong:?} of:\n{header}");
}

#[test]
fn c_functions_that_are_called_directly() {
    compare("c", "c");
}

#[test]
fn cxx_functions_that_are_called_through_the_shim() {
    compare("c++", "cpp");
}
