//! The rules whose C++ the shim evaluates at each call: `[requires]` and `[status]`.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Pattern, Patterns};

/// How a result tells of failure. Each text is an expression, in which `status` is the result.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatusRule {
    pub ok: String,
    pub message: Option<String>,
    pub code: Option<String>,
    /// What a template such as `StatusOr<T>` holds if all went well.
    pub value: Option<String>,
    /// The only functions whose result of this type is a status.
    #[serde(default)]
    pub functions: Patterns,
}

/// The key `requires`: a list of the parts that a part needs, or a table of preconditions, which can have
/// that list as `parts`.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Requires {
    pub parts: Vec<String>,
    pub conditions: BTreeMap<Pattern, String>,
}

impl<'de> Deserialize<'de> for Requires {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Requires {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table of preconditions, or a list of parts")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        Ok(Self { parts: Deserialize::deserialize(SeqAccessDeserializer::new(list))?, ..self })
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut table: A) -> Result<Self, A::Error> {
        while let Some(key) = table.next_key::<Pattern>()? {
            match key.text() {
                "parts" => self.parts = table.next_value()?,
                _ => _ = self.conditions.insert(key, table.next_value()?),
            }
        }
        Ok(self)
    }
}
