//! Which constants state the library's version. A patch release changes them, and must not stop a build.
//!
//! ```c
//! #define LIB_PATCHLEVEL 3                     // by its name
//! enum { LIB_ID = 1000 + LIB_PATCHLEVEL };     // by what it is made from
//! ```
//!
//! Names are all that this goes by. Taking too many is harmless: Rust then sees their installed values.

use std::collections::{HashMap, HashSet};

use super::importer::State;
use crate::clang::Cursor;

/// A name states a version if any of its words is one of these,
const ANYWHERE: &str = "version vernum patchlevel sourceid copyright timestamp";
/// or if it ends with one of these,
const LAST: &str = "ver vers major minor micro nano subminor patch tweak rev revision release build commit git \
                    sha sha1 date datetime source scm";
/// perhaps followed by these.
const UNITS: &str = "num number str string text level id hash code hex branch tags time name";

/// What the compiler says of itself and of the moment.
const OF_THE_BUILD: [&str; 7] =
    ["__GNUC", "__clang", "__TIME__", "__FILE", "__LINE__", "__COUNTER__", "__GLIBC"];

/// The tokens of a larger constant are not worth reading: it is no Rust literal.
const LARGEST: u64 = 4096;

fn states_version(name: &str) -> bool {
    let mut spaced = String::new();
    for (letter, next) in name.chars().zip(name.chars().skip(1).chain(['_'])) {
        spaced.extend(
            letter.to_lowercase().chain((letter.is_lowercase() && next.is_uppercase()).then_some('_')),
        );
    }
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let words: Vec<&str> = spaced.split('_').filter(|word| !word.is_empty()).collect();
    words.iter().any(|word| is_in(ANYWHERE, word) || *word == "ver")
        || words.iter().rfind(|word| !is_in(UNITS, word)).is_some_and(|word| is_in(LAST, word))
        || OF_THE_BUILD.iter().any(|start| name.starts_with(start))
}

/// Whether a name such as `lib_version_1_6_39` is gone in the next release.
pub fn names_a_release(name: &str) -> bool {
    states_version(name) && name.split('_').filter(|word| word.parse::<u32>().is_ok()).count() > 1
}

impl State<'_> {
    /// Bindings from a build script are made again instead.
    fn wants_versions(&self) -> bool {
        self.setup.project.is_some()
    }

    pub fn note_constant(&mut self, variable: Cursor) {
        if self.wants_versions() && variable.ty().size().is_some_and(|size| size <= LARGEST) {
            self.mentions.entry(variable.name()).or_default().extend(variable.written_tokens());
        }
    }

    /// In an enum with a name, `OPTION_VERSION` is one choice among others and states nothing.
    pub fn note_enumerators(&mut self, enumerators: &[Cursor], count_as_constants: bool) {
        let mut previous = None;
        for enumerator in enumerators.iter().filter(|_| self.setup.project.is_some()) {
            let (name, has_value) = (enumerator.name(), !enumerator.children().is_empty());
            let mut words = if has_value { enumerator.written_tokens() } else { Vec::from_iter(previous) };
            words.retain(|word| *word != name && (has_value || self.mentions.contains_key(word)));
            if !words.is_empty() || count_as_constants && has_value {
                words.extend(count_as_constants.then(|| name.clone()));
                self.mentions.entry(name.clone()).or_default().extend(words);
            }
            previous = Some(name);
        }
    }

    /// Notes the library's macros, and every macro that they or its constants mention.
    pub fn note_macros(&mut self, mut unread: Vec<String>, body: impl Fn(&str) -> Vec<String>) {
        if !self.wants_versions() {
            return;
        }
        unread.extend(self.mentions.values().flatten().cloned());
        let mut seen = HashSet::new();
        while let Some(name) = unread.pop() {
            if self.api.macro_names.contains(&name) && seen.insert(name.clone()) {
                let words = body(&name);
                unread.extend(words.iter().cloned());
                self.mentions.entry(name.clone()).or_default().extend(words.into_iter().chain([name]));
            }
        }
    }

    /// The names of all that was noted and leads to a version.
    pub fn versions(&self) -> HashSet<String> {
        let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
        for (name, words) in &self.mentions {
            let words = words.iter().filter(|word| pontoon_shim::check::tokens::is_word(word));
            words.for_each(|word| users.entry(word).or_default().push(name));
        }
        let mut unvisited: Vec<&str> = users.keys().copied().filter(|word| states_version(word)).collect();
        let mut versions = HashSet::new();
        while let Some(word) = unvisited.pop() {
            for user in users.remove(word).unwrap_or_default() {
                versions.insert(user.to_owned());
                unvisited.push(user);
            }
        }
        versions
    }
}

#[cfg(test)]
mod tests {
    use super::states_version;

    #[test]
    fn a_version_is_known_by_whole_words() {
        let stated = "LIB_VERSION LIB_PATCHLEVEL ZLIB_VERNUM PNG_LIBPNG_VER_STRING SQLITE_SOURCE_ID kMinorVersion \
                      PCRE2_MINOR PCRE2_DATE LIB_PATCH_LEVEL LIB_BUILD_NUMBER __DATE__ __GNUC_MINOR__";
        let others = "LIMIT CONVERSION_RATE PATCH_SIZE REVERSE SERVER_NAME RELEASE_DELAY ID";
        assert_eq!(stated.split(' ').find(|name| !states_version(name)), None);
        assert_eq!(others.split(' ').find(|name| states_version(name)), None);
    }
}
