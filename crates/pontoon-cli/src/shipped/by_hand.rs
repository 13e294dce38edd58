//! What a shipped preset adds to its bindings by hand. It is read by lines, which also finds what a macro declares.

use std::path::Path;

use serde::Serialize;

use super::FILES;

/// A public function, type or trait.
#[derive(Debug, Serialize)]
pub struct Addition {
    /// With its type, trait or module. What a macro's variable stands for is left out.
    pub name: String,
    pub signature: String,
    /// The first paragraph.
    pub doc: String,
    pub location: String,
}

const KINDS: [&str; 4] = ["fn ", "struct ", "enum ", "trait "];

/// Those of the preset whose crate has this name.
pub fn additions(crate_name: &Path) -> anyhow::Result<Vec<Addition>> {
    let Some(folder) = super::preset_folder(crate_name)? else { return Ok(Vec::new()) };
    let sources = Vec::from_iter(FILES.iter().filter_map(|(file, text)| {
        Some((Path::new(file).strip_prefix(folder.join("src")).ok()?, str::from_utf8(text).ok()?))
    }));
    let exported = |start: &str| {
        let statements = sources.iter().flat_map(|(_, text)| text.split(start).skip(1));
        let paths = statements.flat_map(|rest| rest.split(';').next().unwrap_or(rest).split(','));
        Vec::from_iter(paths.filter_map(|path| words(path).last()))
    };
    let (names, modules) = (exported("\npub use "), exported("\npub mod "));
    let mut found = Vec::new();
    for (file, text) in &sources {
        let path = Vec::from_iter(file.iter().filter_map(|it| it.to_str()?.split('.').next()));
        let module =
            path.last().filter(|it| names.contains(it)).or(path.first().filter(|it| modules.contains(it)));
        let is_open = module.is_some() && module == path.iter().rfind(|part| **part != "mod");
        let is_public = |name: &str| is_open || names.contains(&name);
        found.extend(declared(text, module.copied(), is_public).into_iter().map(|mut it| {
            it.location = format!("{}:{}", folder.join("src").join(file).display(), it.location);
            it
        }));
    }
    Ok(found)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && !"_$".contains(it)).filter(|word| !word.is_empty())
}

/// The type that an `impl` is for.
fn implementor(line: &str) -> Option<&str> {
    let (mut depth, rest) = (0, line.strip_prefix("impl")?);
    let is_in_generics = |letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        depth > 0 || letter == '>'
    };
    words(rest.trim_start_matches(is_in_generics).split(['<', '{']).next()?).last()
}

/// Each location is only the line.
fn declared(text: &str, module: Option<&str>, is_public: impl Fn(&str) -> bool) -> Vec<Addition> {
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let (mut found, mut holder, mut private) = (Vec::new(), None::<(&str, bool)>, Vec::new());
    for ((at, line), whole) in lines.iter().enumerate().zip(text.lines()) {
        let is_member = whole.starts_with(' ');
        holder = implementor(line).map(|name| (name, false)).or(holder.filter(|_| whole != "}"));
        let in_trait = holder.is_some_and(|(_, is_trait)| is_trait && is_member);
        let Some(rest) = line.strip_prefix("pub ").or(in_trait.then_some(line)) else { continue };
        let rest = rest.trim_start_matches("const ").trim_start_matches("unsafe ");
        let Some(name) = KINDS.iter().find_map(|kind| words(rest.strip_prefix(kind)?).next()) else {
            continue;
        };
        let owner = if is_member { holder.map(|(name, _)| name) } else { module };
        if rest.starts_with("trait ") {
            holder = Some((name, true));
        }
        if !is_member && !is_public(name) {
            private.push(name);
        } else if !name.starts_with(['_', '$']) && !owner.is_some_and(|owner| private.contains(&owner)) {
            let end = lines[at..].iter().position(|line| line.ends_with(['{', '}', ';'])).unwrap_or(0);
            let signature = lines[at..=at + end].join(" ").replace("( ", "(").replace(", )", ")");
            let start =
                lines[..at].iter().rposition(|line| !line.starts_with(['/', '#'])).map_or(0, |it| it + 1);
            let doc = lines[start..at].iter().map_while(|line| line.strip_prefix("/// "));
            found.push(Addition {
                name: owner
                    .filter(|it| !it.starts_with('$'))
                    .map_or(name.to_owned(), |it| format!("{it}::{name}")),
                signature: signature.split(" {").next().unwrap_or_default().trim_end_matches(';').to_owned(),
                doc: Vec::from_iter(doc).join(" "),
                location: (at + 1).to_string(),
            });
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_items_of_a_preset_are_found_and_no_others() {
        let found = additions(Path::new("pontoon-torch")).unwrap();
        let has = |name: &str| found.iter().any(|it| it.name == name);
        let public =
            ["Tensor::to_vec", "load", "safetensors::load", "data::DataLoader", "DataLoader::shuffle"];
        for name in
            public.into_iter().chain(["Module::state_dict", "from_groups", "profiler::record", "tensor"])
        {
            assert!(has(name), "{name}");
        }
        assert!(!has("Inputs") && !has("Inputs::check") && !has("Layer::__push"));
    }
}
