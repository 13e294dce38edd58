//! A declaration as the rules of a preset see it.

/// Its name and parameters are without spaces.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub name: String,
    pub params: String,
    pub file: String,
    /// For a class, its own names and those of its bases.
    pub lineage: Vec<String>,
}

impl Subject {
    pub fn new(name: &str, params: &str) -> Self {
        Self { name: squeeze(name), params: squeeze(params), ..Self::default() }
    }

    pub fn declared_in(self, file: &str) -> Self {
        Self { file: file.to_owned(), ..self }
    }

    pub fn named(name: &str) -> Self {
        Self::new(name, "")
    }
}

pub fn squeeze(text: &str) -> String {
    if text.as_bytes().iter().any(u8::is_ascii_whitespace) {
        text.split_whitespace().collect()
    } else {
        text.to_owned()
    }
}
