//! What libclang has read, as lines that the compiler accepts or fills in only if it reads the same.

use std::collections::HashSet;

use pontoon_shim::check::HEADING;

use crate::config::exports::shared_key;
use crate::config::preset::Pattern;
use crate::config::setup::Setup;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::shim::{Piece, expose};

/// A larger struct is too costly to copy for each of its bit-fields.
const LARGEST_SAMPLE: u64 = 4096;

/// What a fact says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    SignOfChar,
    /// Nothing: it instantiates a template argument of this class.
    Prepares(RecordId),
    /// The size, the alignment and the offsets.
    Layout(RecordId),
    FieldType(RecordId, usize),
    /// Two of the struct, which differ in every bit of one field.
    Bits(RecordId, usize),
    /// The size of an enum, negative if it has a sign.
    Underlying(EnumId),
    Enumerator(EnumId, usize),
    AliasTarget(AliasId),
    Prototype(FunctionId),
    /// The function's address, which shows the symbol.
    FunctionSymbol(FunctionId),
    /// What its [`Shortcut`] says, but for the body.
    Shortcut(FunctionId),
    /// Where the public fields lie in a class that stays in place.
    Offsets(RecordId),
    VariableType(VariableId),
    VariableSymbol(VariableId),
    Value(VariableId),
    /// A position among `usings`, and what it names.
    Meaning(usize, Kind),
    /// The same, for one of the functions that it names.
    Overload(usize, FunctionId),
}

impl Claim {
    /// What has to be bound for it to matter.
    pub fn subject(self) -> Option<Id> {
        Some(match self {
            Self::SignOfChar => return None,
            Self::Prepares(id)
            | Self::Layout(id)
            | Self::Offsets(id)
            | Self::FieldType(id, _)
            | Self::Bits(id, _) => Id::Record(id),
            Self::Underlying(id) | Self::Enumerator(id, _) => Id::Enum(id),
            Self::AliasTarget(id) => Id::Alias(id),
            Self::Prototype(id) | Self::FunctionSymbol(id) | Self::Shortcut(id) | Self::Overload(_, id) => {
                Id::Function(id)
            }
            Self::VariableType(id) | Self::VariableSymbol(id) => Id::Variable(id),
            Self::Value(id) => Id::Value(id),
            Self::Meaning(at, _) => Id::Using(at),
        })
    }
}

pub struct Fact {
    pub claim: Claim,
    /// For people, such as "the value of `LIMIT`".
    pub what: String,
    pub piece: Piece,
}

struct Facts<'f> {
    api: &'f Api,
    members: Members,
    all: Vec<Fact>,
}

/// The facts of every declaration that may be bound.
pub fn of(api: &Api, setup: &Setup) -> Vec<Fact> {
    let mut facts = Facts { api, members: Members::new(api), all: Vec::new() };
    let sign = facts.assertion(&format!("((char)-1 > 0) == {}", u8::from(!api.target.is_char_signed)));
    facts.add(Claim::SignOfChar, "the sign", &Head { qualified: "char".into(), ..Head::default() }, sign);
    let is_wanted = |head: &Head| head.selection != Selection::Excluded;
    for (id, _) in api.records().filter(|(_, it)| is_wanted(&it.head) && it.definition.is_some()) {
        facts.prepare(id, id, &mut HashSet::new());
    }
    for (id, record) in api.records().filter(|(_, it)| is_wanted(&it.head) && !it.is_unnamed) {
        if !setup.inherited.records.contains_key(shared_key(&record.key)) {
            let is_moved =
                record.holds.is_some() || Pattern::any_of(&setup.preset.relocatable, &record.subjects());
            facts.record(id, is_moved || record.traits.has(Traits::TRIVIALLY_COPYABLE));
        }
    }
    api.enums().filter(|(_, it)| is_wanted(&it.head)).for_each(|(id, _)| facts.enumeration(id));
    for (id, Alias { head, target, is_macro, instance }) in
        api.aliases().filter(|(_, it)| is_wanted(&it.head))
    {
        let name = match instance {
            Some(instance) => instance.spell(api),
            None if *is_macro => head.name.clone(),
            None => api.qualifier(&head.scope) + &head.name,
        };
        let text = facts.same_type(&name, &target.spell(api));
        facts.add_as(Claim::AliasTarget(id), "the meaning", head, *is_macro, text);
    }
    let is_offered = |function: &Function| function.head.is_selected() && function.access == Access::Public;
    api.functions().filter(|(_, it)| is_offered(it)).for_each(|(id, _)| facts.function(id));
    api.variables().filter(|(_, it)| it.head.is_selected()).for_each(|(id, _)| facts.variable(id));
    for (claim, head, text) in super::shortcuts::facts(api) {
        facts.add(claim, "the shortcut", head, text);
    }
    // Last, because these declare things in the library's namespaces.
    for (claim, head, text) in super::usings::facts(api) {
        facts.add(claim, "the meaning", head, text);
    }
    facts.all
}

fn piece(what: &str, hint: &str, text: &str) -> Piece {
    Piece::new("pontoon_fact", hint, &format!("{HEADING}{} */\n{text}", what.replace("*/", "* /")))
}

/// A piece for C and C++ alike, which compiles only if the condition holds.
pub fn condition(what: &str, condition: &str) -> Piece {
    piece(what, "condition", &format!("extern char $name[{condition} ? 1 : -1];"))
}

impl Facts<'_> {
    fn add(&mut self, claim: Claim, aspect: &str, head: &Head, text: String) {
        self.add_as(claim, aspect, head, false, text);
    }

    fn add_as(&mut self, claim: Claim, aspect: &str, head: &Head, is_macro: bool, text: String) {
        let what = format!("{aspect} of `{}`", head.qualified);
        let text = self.api.shielded(head.name.split('.').filter(|_| !is_macro), text);
        self.all.push(Fact { claim, piece: piece(&what, &head.name, &text), what });
    }

    fn assertion(&self, condition: &str) -> String {
        format!("{}({condition}, \"\");", if self.api.is_cxx { "static_assert" } else { "_Static_assert" })
    }

    /// Qualifiers on the whole of either type do not count.
    fn same_type(&self, first: &str, second: &str) -> String {
        self.assertion(&match self.api.is_cxx {
            true => format!("pontoon::alike<{first}, {second}>"),
            false => format!("__builtin_types_compatible_p({first}, {second})"),
        })
    }

    fn constant(&self, declaration: &str, value: &str) -> String {
        format!("{}{declaration} = {value};", if self.api.is_cxx { "extern \"C\" " } else { "" })
    }

    /// Every integer fits this type, whatever the compiler has made of it.
    fn integer(&self, value: &str) -> String {
        self.constant("const __int128 $name", &format!("(__int128)({value})"))
    }

    /// Instantiates the arguments of `class`, innermost first, as a program that uses it has done by then.
    ///
    /// ```cpp
    /// template <class Tree> struct Cursor { using Step = typename Tree::Step; };
    /// template <class T> struct Tree { using Step = T; typename Cursor<Tree>::Step last; };
    /// static_assert(sizeof(Cursor<Tree<int>>));   // an error, unless Tree<int> came first
    /// ```
    fn prepare(&mut self, user: RecordId, class: RecordId, seen: &mut HashSet<RecordId>) {
        let api = self.api;
        let args = api[class].instance.iter().flat_map(|instance| &instance.args);
        for arg in args.filter_map(|arg| arg.ty.as_ref()?.record()) {
            let Record { head, spelling, instance, definition, .. } = &api[arg];
            if instance.is_some()
                && definition.is_some()
                && !head.qualified.starts_with("std::")
                && seen.insert(arg)
            {
                self.prepare(user, arg, seen);
                let text = self.assertion(&format!("sizeof({spelling}) > 0"));
                self.add(Claim::Prepares(user), "the definition", head, text);
            }
        }
    }

    /// `is_inline` if Rust may hold the bytes itself.
    fn record(&mut self, id: RecordId, is_inline: bool) {
        let (api, record) = (self.api, &self.api[id]);
        let (Some(definition), ty) = (&record.definition, &record.spelling) else { return };
        if is_inline {
            self.layout(id, definition);
        }
        for (at, field) in definition.fields.iter().enumerate() {
            let (head, path) = (&field.head, &field.head.name);
            let member = format!("(({ty} *)0)->{path}");
            let text = match api.underlying(&field.ty).filter(|_| field.bit_width.is_some() && !api.is_cxx) {
                // C tells no more of a bit-field's type than this.
                Some(prim) => self.assertion(&format!(
                    "((__typeof__(((void)0, {member})))-1 < 0) == {}",
                    u8::from(prim.is_signed())
                )),
                None => self.same_type(&format!("__typeof__({member})"), &field.ty.spell(api)),
            };
            if head.selection != Selection::Excluded {
                self.add(Claim::FieldType(id, at), "the type", head, text);
            }
            if field.bit_width.is_some() && is_inline && definition.size <= LARGEST_SAMPLE {
                let sample = |bits: i8| match api.is_cxx {
                    true => {
                        format!("[] {{ {ty} it{{}}; it.{path} = decltype(it.{path})({bits}); return it; }}()")
                    }
                    false => format!("{{ .{path} = {bits} }}"),
                };
                // gcc takes a lambda's variables for `extern` if its declaration is.
                let start = match api.is_cxx {
                    true => format!("extern \"C\" const {ty} $name[2];\nconstexpr"),
                    false => "const".to_owned(),
                };
                let text = format!("{start} {ty} $name[2] = {{ {}, {} }};", sample(0), sample(-1));
                self.add(Claim::Bits(id, at), "the bits", head, text);
            }
        }
    }

    fn layout(&mut self, id: RecordId, definition: &Definition) {
        let (api, record) = (self.api, &self.api[id]);
        // A typedef that names a struct can raise its alignment.
        let relation = if record.spelling.contains(' ') || api.is_cxx { "==" } else { ">=" };
        let mut condition = format!(
            "sizeof($name) == {} && __alignof__($name) {relation} {}",
            definition.size, definition.align
        );
        if api.is_cxx && record.traits.has(Traits::TRIVIALLY_COPYABLE) {
            condition += " && __is_trivially_copyable($name)";
        }
        let addressed =
            || definition.fields.iter().filter(|it| it.bit_width.is_none() && !it.ty.is_reference());
        condition.extend(addressed().map(|field| {
            format!("\n    && __builtin_offsetof($name, {}) == {}", field.head.name, field.bit_offset / 8)
        }));
        let text = format!("typedef {} $name;\n{}", record.spelling, self.assertion(&condition));
        let text = api.shielded(addressed().flat_map(|field| field.head.name.split('.')), text);
        self.add(Claim::Layout(id), "the layout", &record.head, text);
    }

    fn enumeration(&mut self, id: EnumId) {
        let (api, Enum { head, spelling, enumerators, is_scoped, .. }) = (self.api, &self.api[id]);
        if !head.name.is_empty() {
            let ty = if api.is_cxx { format!("__underlying_type({spelling})") } else { spelling.clone() };
            let text = self.integer(&format!("(int)sizeof({ty}) * (({ty})-1 < 0 ? -1 : 1)"));
            self.add(Claim::Underlying(id), "the integer type", head, text);
        }
        let is_named = *is_scoped || api.is_cxx && !head.name.is_empty();
        let scope = if is_named { format!("pontoon::Id<{spelling}>::") } else { api.qualifier(&head.scope) };
        for (at, Enumerator { head, .. }) in enumerators.iter().enumerate() {
            if head.selection != Selection::Excluded {
                let (mut name, mut text) = (format!("{scope}{}", head.name), String::new());
                // It may be protected, and reach Rust through a subclass.
                if api.is_cxx && head.scope.record.is_some() && !head.is_selected() {
                    name = expose(&PrivateMember { name, is_value: true }, "$name", &mut text);
                }
                text += &self.integer(&name);
                self.add(Claim::Enumerator(id, at), "the value", head, text);
            }
        }
    }

    fn function(&mut self, id: FunctionId) {
        let (api, function) = (self.api, &self.api[id]);
        let (Some(name), head) = (function.shim_name(api), &function.head) else { return };
        // What has no address is called, with numbers that convert to nothing but their own type.
        let is_number =
            |ty: &Type| ty.referent().prim().is_some() && (!ty.is_reference() || ty.referent().is_const);
        let arguments = || {
            let argument = |Param { ty, .. }: &Param| match is_number(ty) {
                true => format!("pontoon::Exactly<{}>()", ty.referent().with_const(false).spell(api)),
                false => format!("std::declval<{}>()", ty.spell(api)),
            };
            function.params.iter().map(argument).collect::<Vec<_>>().join(", ")
        };
        let text = match (head.scope.record, function.origin) {
            (_, Origin::Destructor) => return,
            (Some(owner), _) if function.is_constructor() => {
                if api[owner].traits.has(Traits::ABSTRACT)
                    || !function.params.iter().any(|it| is_number(&it.ty))
                    || self.has_optional_twin(owner, function)
                {
                    return;
                }
                format!("using $name = decltype(::new {}({}));", api[owner].spelling, arguments())
            }
            _ if matches!(function.callee, Callee::Friend(_)) => {
                self.same_type(&format!("decltype({name}({}))", arguments()), &function.result.spell(api))
            }
            _ if api.is_cxx => format!("using $name = decltype({});", function.address(api, &name)),
            _ => {
                let params = function.params.iter().map(|param| param.ty.clone()).collect();
                let (result, is_variadic) =
                    (function.result.with_const(function.has_const_result), function.is_variadic);
                let signature = Signature { params, result, is_variadic, is_noexcept: false };
                self.same_type(&format!("__typeof__({name})"), &signature.spell(api))
            }
        };
        self.add(Claim::Prototype(id), "the prototype", head, text);
        if matches!(function.callee, Callee::Symbol(_)) {
            let address = if api.is_cxx { function.address(api, &name) } else { format!("&{name}") };
            let text = self.constant("void *const $name", &format!("(void *){address}"));
            self.add(Claim::FunctionSymbol(id), "the symbol", head, text);
        }
    }

    /// A base's constructors count too, since the class may inherit them.
    fn has_optional_twin(&self, owner: RecordId, constructor: &Function) -> bool {
        let classes = [owner].into_iter().chain(self.api.ancestors(owner));
        let mut others = classes.flat_map(|class| self.members.of(Some(class)));
        others.any(|other| takes_optional_instead(self.api, &self.api[other], constructor))
    }

    fn variable(&mut self, id: VariableId) {
        let (api, Variable { head, ty, value, is_macro, .. }) = (self.api, &self.api[id]);
        let name = api[id].spelling(api);
        // A string may have any length.
        let is_text = matches!((&ty.kind, value), (TypeKind::Array(it, _), Value::Initializer { .. }) if it.is_plain_char());
        let text = match ty.prim().filter(|prim| prim.is_float() && *is_macro) {
            // gcc has types of its own, such as `_Float32`, with the same values.
            Some(prim) => self.assertion(&format!(
                "sizeof({name}) == {} && __builtin_classify_type({name}) == __builtin_classify_type(0.0)",
                prim.size()
            )),
            None if is_text => self.same_type(&format!("__typeof__(({name})[0])"), "char"),
            None => self.same_type(&format!("__typeof__({name})"), &ty.spell(api)),
        };
        // A brace list has whatever type it initialises.
        if !(*is_macro && matches!(value, Value::Initializer { is_brace_list: true, .. })) {
            self.add_as(Claim::VariableType(id), "the type", head, *is_macro, text);
        }

        // Rust would write to memory that is read-only.
        if matches!(value, Value::Symbol(_) | Value::Place) && !is_macro && !ty.referent().element().is_const
        {
            let text = self.assertion(&match api.is_cxx {
                true => format!("!std::is_const_v<__typeof__({name})>"),
                false => {
                    format!("!__builtin_types_compatible_p(__typeof__({name}) *, const __typeof__({name}) *)")
                }
            });
            self.add(Claim::VariableType(id), "the constness", head, text);
        }

        let (claim, aspect) = (Claim::Value(id), "the value");
        let (claim, aspect, text) = match value {
            Value::Integer(_) => (claim, aspect, self.integer(&name)),
            Value::Float(_) => (claim, aspect, self.constant("const double $name", &name)),
            Value::Initializer { .. } if api[id].is_behind_address() => {
                let size = self.constant("const unsigned long $name_size", &format!("sizeof({name})"));
                (claim, aspect, format!("{}\n{size}", api[id].copy(api)))
            }
            Value::Initializer { .. } if is_bytes(api, ty) => (claim, aspect, api[id].copy(api)),
            Value::Symbol(_) => {
                let text = self.constant("void *const $name", &format!("(void *)&{name}"));
                (Claim::VariableSymbol(id), "the symbol", text)
            }
            Value::Initializer { .. } | Value::Place => return,
        };
        self.add_as(claim, aspect, head, *is_macro, text);
    }
}

/// Whether `other` takes what the `constructor` does, but a `std::optional` of some of its numbers. No call can
/// then show the constructor's types, and a question that fails costs another run of the compiler.
///
/// ```cpp
/// struct Size { Size(long); Size(std::optional<long>); };   // what converts to `long` suits both
/// ```
fn takes_optional_instead(api: &Api, other: &Function, constructor: &Function) -> bool {
    let is_optional_of = |(wide, narrow): &(&Param, &Param)| {
        let (wide, number) = (wide.ty.referent(), narrow.ty.referent().prim());
        wide.record().is_some_and(|id| api[id].kin == Some(Kin::Optional))
            && number.is_some()
            && wide.arguments().first().and_then(Type::prim) == number
    };
    let pairs = || other.params.iter().zip(&constructor.params);
    other.is_constructor()
        && other.params.len() == constructor.params.len()
        && pairs().any(|pair| is_optional_of(&pair))
        && pairs().all(|pair| is_optional_of(&pair) || pair.0.ty.spell(api) == pair.1.ty.spell(api))
}

/// Whether a constant of this type can be nothing but its bytes.
fn is_bytes(api: &Api, ty: &Type) -> bool {
    ty.element().record().is_none_or(|id| {
        api[id].traits.has(Traits::TRIVIALLY_COPYABLE)
            || matches!(api[id].kin, Some(Kin::Array | Kin::Complex))
    })
}
