//! What a preset can say about one parameter, result or field, such as `"out owned"` or `"slice(count)"`.

use serde::{Deserialize, Serialize};

use super::source::nearest;
use crate::model::ir::Type;
use crate::model::skip::Skip;

const WORDS: [&str; 14] = [
    "c-string", "borrowed", "static", "owned", "out", "slice", "callback", "nullable", "scoped", "from",
    "kept", "not-kept", "enum", "not-null",
];

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub(crate) struct Roles {
    /// A terminated string.
    pub c_string: bool,
    /// One object, used only during the call or living as long as the arguments.
    pub borrowed: bool,
    /// It lives, or must live, for the rest of the program.
    pub is_static: bool,
    /// Whoever receives it frees it: with `delete`, or with `free_with`.
    pub owned: bool,
    pub free_with: Option<String>,
    /// The function writes a result here.
    pub out: bool,
    /// An array, whose length is this other parameter, or else this expression.
    pub slice: Option<String>,
    /// A C callback, whose `void*` is this other parameter.
    pub context: Option<String>,
    /// The parameter that takes the function which frees the context.
    pub destroy: Option<String>,
    /// It may be null or empty.
    pub nullable: bool,
    /// A shared pointer, as a result, that is never empty.
    pub not_null: bool,
    /// A closure that is called only during the call, on the caller's thread.
    pub scoped: bool,
    /// The object points at it after the call; nothing does.
    pub kept: bool,
    pub not_kept: bool,
    /// An integer that is a value of this enum.
    pub enumeration: Option<String>,
    /// The only parameters that a result borrows from.
    pub from: Option<Vec<String>>,
    #[serde(skip)]
    pub place: RulePlace,
}

/// The file and line of a rule. Roles are equal wherever they are written.
#[derive(Clone, Debug, Default)]
pub(crate) struct RulePlace(pub String);

impl PartialEq for RulePlace {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Roles {
    /// Gives the place of these roles to a complaint about them.
    pub fn placed(&self, skip: Skip) -> Skip {
        match skip {
            Skip::Rule(problem) => Skip::RuleAt { place: self.place.0.clone(), problem },
            other => other,
        }
    }

    /// For a value of this type. A pointer that is kept, and that nothing else explains, is to one object.
    pub fn settled(mut self, ty: &Type) -> Self {
        let is_object = ty.pointee().is_some_and(|it| it.record().is_some());
        self.borrowed |= self.kept && is_object && !self.needs_pointer() && !self.is_static;
        self
    }

    /// Whether these roles say that a pointer is to a single object.
    pub fn is_reference(&self) -> bool {
        !self.c_string && self.slice.is_none() && (self.borrowed || self.is_static)
    }

    /// Whether these roles make sense for a pointer alone.
    pub fn needs_pointer(&self) -> bool {
        self.c_string
            || self.borrowed
            || self.owned
            || self.out
            || self.slice.is_some()
            || self.context.is_some()
    }
}

/// What lies before and after the `)` that closes an open list.
fn closed(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    text.split_once(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    })
}

impl TryFrom<String> for Roles {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut roles = Self::default();
        let mut rest = text.trim();
        while !rest.is_empty() {
            let (word, after) = rest.split_at(rest.find([' ', '(']).unwrap_or(rest.len()));
            let (list, after) = match after.strip_prefix('(') {
                Some(open) => closed(open).ok_or(format!("`{word}(` has no `)`"))?,
                None => ("", after),
            };
            let names: Vec<String> =
                list.split([',', ' ']).filter(|name| !name.is_empty()).map(Into::into).collect();
            match (word, names.as_slice()) {
                ("c-string", []) => roles.c_string = true,
                ("borrowed", []) => roles.borrowed = true,
                ("static", []) => roles.is_static = true,
                ("out", []) => roles.out = true,
                ("nullable", []) => roles.nullable = true,
                ("not-null", []) => roles.not_null = true,
                ("scoped", []) => roles.scoped = true,
                ("kept", []) => roles.kept = true,
                ("not-kept", []) => roles.not_kept = true,
                ("owned", [] | [_]) => (roles.owned, roles.free_with) = (true, names.first().cloned()),
                ("slice", [_, ..]) if !list.contains(',') || list.contains('(') => {
                    roles.slice = Some(list.trim().to_owned())
                }
                ("enum", [name]) => roles.enumeration = Some(name.clone()),
                ("callback", [context] | [context, _]) => {
                    (roles.context, roles.destroy) = (Some(context.clone()), names.get(1).cloned());
                }
                ("from", [_, ..]) => roles.from = Some(names),
                _ if WORDS.contains(&word) => {
                    return Err(format!("`{word}` has the wrong number of arguments"));
                }
                _ => {
                    let meant = nearest(word, WORDS.into_iter()).map_or(WORDS.join("`, `"), Into::into);
                    return Err(format!("`{word}` is not a role; did you mean `{meant}`?"));
                }
            }
            rest = after.trim_start();
        }
        Ok(roles)
    }
}
