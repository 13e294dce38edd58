//! The members of instantiations, and `extern template` functions, which libclang does not list.

use std::collections::HashSet;

use clang_sys::*;

use super::importer::Importer;
use super::probes::Question;
use crate::clang::{Cursor, Token, Unit};
use crate::config::preset::Pattern;
use crate::model::ir::*;
use crate::model::skip::Skip;

impl<'u> Importer<'_, '_, 'u> {
    pub fn ask_about_templates(&mut self, unit: &'u Unit) {
        if !self.state.api.is_cxx {
            return;
        }
        super::listed::ask_about_rules(self);
        for file in self.state.files.library().cloned().collect::<Vec<_>>() {
            let tokens = unit.tokens_if_it_has(&file, "extern template");
            for at in (1..tokens.len())
                .filter(|&at| tokens[at - 1].text == "extern" && tokens[at].text == "template")
            {
                self.ask_about_extern(&tokens[at + 1..], unit.cursor_at(&file, tokens[at].offset));
            }
        }
    }

    /// libclang has no cursor for an `extern template` function, but has one for a friend that names it.
    fn ask_about_extern(&mut self, tokens: &[Token], around: Cursor<'u>) {
        let mut words: Vec<&str> =
            tokens.iter().map(|token| token.text.as_str()).take_while(|word| *word != ";").collect();
        let Some(open) = words.iter().position(|word| *word == "(").filter(|&at| at > 0) else { return };
        if ["class", "struct"].contains(&words[0])
            || words.iter().any(|word| ["#", "##", "{", "}"].contains(word))
        {
            return;
        }
        if !words[open - 1].ends_with('>') {
            words.insert(open, "<>");
        }
        let namespaces = if around.kind() == CXCursor_Namespace {
            self.scope_inside(around).namespaces
        } else {
            Vec::new()
        };
        let friend = words.join(" ");
        self.ask(Question::ExternFunction, |probe| {
            within(&namespaces, &format!("struct {probe} {{ friend {friend}; }};"))
        });
    }

    /// libclang lists only an instantiation's fields and methods. Its template tells what else to ask for.
    pub fn ask_about_members(&mut self, id: RecordId, template: Cursor<'u>) {
        let class = self.state.api[id].spelling.clone();
        for member in template.children() {
            let friend = member.children().into_iter().find(|it| it.kind() == CXCursor_FunctionDecl);
            match (member.kind(), friend) {
                (CXCursor_VarDecl, _)
                    if member.access() == Access::Public
                        && self.state.is_used(&self.state.scope_in(id), member) =>
                {
                    self.ask(Question::StaticMember, |probe| {
                        format!("auto &&{probe} = {class}::{};", member.name())
                    });
                }
                (CXCursor_FunctionTemplate, _)
                    if member.access() == Access::Public && !member.is_deleted() =>
                {
                    // A constructor is named with the class template's parameters.
                    let own = self.state.api[id].head.name.clone();
                    let name =
                        if member.name().starts_with(&format!("{own}<")) { own } else { member.name() };
                    let head = self.state.head_in(self.state.scope_in(id), member, name);
                    if head.name == self.state.api[id].head.name || self.state.is_used(&head.scope, member) {
                        super::defaulted::ask_about_defaulted(self, &head, member, Some(template));
                        super::used::note_used_template(self, &head, member);
                        super::listed::ask_about_constructor(self, &head, member, Some(template));
                        self.report_template(head, member);
                    }
                }
                (CXCursor_UsingDeclaration, _) if member.access() == Access::Public => {
                    self.state.joined_overloads.push((id, member.name()))
                }
                (CXCursor_FriendDecl, Some(friend)) => self.ask_about_friend(id, template, friend),
                (CXCursor_FriendDecl, None) => self.friend_template(member),
                _ => {}
            }
        }
    }

    /// Declares a hidden friend again, where the template's names mean what they do in the instantiation.
    fn ask_about_friend(&mut self, id: RecordId, template: Cursor<'u>, friend: Cursor<'u>) {
        let printed = friend.printed().replace('\n', " ");
        let declaration = printed.split(" {").next().unwrap_or_default().trim_end_matches(" = default");
        self.ask_inside(
            Question::Friend,
            Some(id),
            Some(template),
            template,
            &format!("friend {declaration};"),
        );
    }

    /// Asks with `members` in a class that sees what the declaration `near` does: its namespace, the members of its
    /// class `owner`, and the arguments of that class's `template`.
    pub fn ask_inside(
        &mut self,
        question: Question,
        owner: Option<RecordId>,
        template: Option<Cursor<'u>>,
        near: Cursor<'u>,
        members: &str,
    ) {
        let api = &self.state.api;
        let record = owner.map(|id| &api[id]);
        let args = record.iter().flat_map(|it| &it.instance).flat_map(|instance| &instance.args);
        let is_template = |it: &Cursor| it.kind() == CXCursor_TemplateTemplateParameter;
        let mut parameters = template.map(Cursor::children).unwrap_or_default();
        parameters.retain(|it| is_parameter(it) || is_template(it));
        // libclang prints the class's own name with its parameters, of which a template would have no meaning here.
        let members =
            record.filter(|_| parameters.iter().any(is_template)).map_or(members.to_owned(), |it| {
                let names = Vec::from_iter(parameters.iter().map(|it| it.name()));
                members.replace(&format!("{}<{}>", it.head.name, names.join(", ")), &it.head.name)
            });
        let named = parameters.iter().zip(args).filter(|(it, _)| !it.name().is_empty() && !is_template(it));
        let names: String = named
            .map(|(parameter, arg)| match &arg.ty {
                Some(ty) => format!("using {} = {}; ", parameter.name(), ty.spell(api)),
                None => format!("static constexpr auto {} = {}; ", parameter.name(), arg.display),
            })
            .collect();
        let base = record.filter(|it| !it.traits.has(Traits::FINAL) && !it.is_union);
        let base = base.map(|it| format!(" : {}", it.spelling)).unwrap_or_default();
        // A friend of an inline namespace is another function than one of its parent.
        let outers = std::iter::successors(near.parent(), |it| it.parent());
        let mut namespaces = Vec::from_iter(
            outers.filter(|it| it.kind() == CXCursor_Namespace && !it.is_unnamed()).map(Cursor::name),
        );
        namespaces.reverse();
        self.ask(question, |probe| {
            within(&namespaces, &format!("struct {probe}{base} {{ {names}{members} }};"))
        });
    }

    pub fn function_instance(&mut self, cursor: Cursor<'u>, template: String) -> Instance {
        let args = cursor.template_args().into_iter().map(|arg| match arg {
            Ok(ty) => self.type_argument(ty),
            Err(value) => TemplateArg { display: value.to_string(), ty: None },
        });
        Instance { template, args: args.collect() }
    }

    /// Reads the instantiation of the function template `name` that `probe` calls. Returns whether there is one.
    pub fn read_called(
        &mut self,
        probe: Cursor<'u>,
        owner: Option<RecordId>,
        name: &str,
        written_args: Option<&str>,
    ) -> bool {
        let calls = probe.descendants().into_iter().filter(|it| it.kind() == CXCursor_CallExpr);
        let is_wanted = |it: &Cursor| {
            it.name() == name
                && it.template().is_some_and(|template| template.kind() == CXCursor_FunctionTemplate)
        };
        let function = calls.filter_map(Cursor::referenced).find(is_wanted);
        function.and_then(|it| self.function_as(it, owner, Access::Public, written_args)).is_some()
    }

    /// Reads the instantiated function that `probe` mentions. Returns whether there is one.
    pub fn read_instantiated(&mut self, probe: Cursor<'u>, written: Option<&str>) -> bool {
        let mut mentioned = probe.descendants().into_iter().filter_map(Cursor::referenced);
        let is_instance =
            |it: &Cursor| it.template().is_some_and(|template| template.kind() == CXCursor_FunctionTemplate);
        let Some(function) = mentioned.rfind(is_instance) else { return false };
        let owner = self.scope_of(function).record;
        let args = written.map(|name| format!("<{}>", last_arguments(name).join(", ")));
        self.function_as(function, owner, Access::Public, args.as_deref().filter(|args| *args != "<>"))
            .is_some()
    }
}

pub fn is_parameter(cursor: &Cursor) -> bool {
    [CXCursor_TemplateTypeParameter, CXCursor_NonTypeTemplateParameter].contains(&cursor.kind())
}

pub fn within(namespaces: &[String], text: &str) -> String {
    namespaces.iter().rfold(text.to_owned(), |inner, name| format!("namespace {name} {{ {inner} }}"))
}

/// The arguments of the last template in a name: `b` and `c<d>` for `X<a>::Y<b, c<d>>`.
pub fn last_arguments(name: &str) -> Vec<String> {
    let (mut arguments, mut depth, mut end) = (Vec::new(), 0, name.len());
    for (at, letter) in name.char_indices().rev().take_while(|_| name.ends_with('>')) {
        match (letter, depth) {
            ('>', 0) => end = at,
            (',' | '<', 1) => {
                arguments.insert(0, name[at + 1..end].trim().to_owned());
                end = at;
            }
            _ => {}
        }
        depth += i32::from(">)}".contains(letter)) - i32::from("<({".contains(letter));
        if depth == 0 {
            break;
        }
    }
    arguments
}

/// The name without those.
pub fn without_arguments(name: &str) -> &str {
    let mut depth = 0;
    let opens = |letter: char| {
        depth += i32::from(letter == '>') - i32::from(letter == '<');
        depth == 0
    };
    if name.ends_with('>') { &name[..name.rfind(opens).unwrap_or(0)] } else { name }
}

/// A template that has an instantiation is reported through it.
pub fn drop_instantiated(api: &mut Api) {
    let of_records =
        api.records.iter().filter(|it| it.head.is_selected() || it.kin.is_some()).map(|it| &it.instance);
    let others = api.functions.iter().map(|it| &it.instance).chain(api.aliases.iter().map(|it| &it.instance));
    let instances = of_records.chain(others).flatten();
    let instantiated: HashSet<&String> = instances.map(|instance| &instance.template).collect();
    api.unbindable.retain(|it| it.reason != Skip::Template || !instantiated.contains(&it.head.qualified));
}

/// A base that acts as its derived class exists only inside that, so Rust may not make or copy one.
///
/// ```cpp
/// template <class D> struct Shape { double area() const { return static_cast<const D &>(*this).width; } };
/// struct Square : Shape<Square> { double width; };
/// ```
pub fn settle_mixins(api: &mut Api) {
    let is_mixin = |(id, record): &(RecordId, &Record)| {
        let mut classes =
            record.instance.iter().flat_map(|it| &it.args).filter_map(|arg| arg.ty.as_ref()?.record());
        let casts = |it: &RecordId| api[*it].definition.as_ref().is_some_and(|it| it.casts_this);
        classes.any(|class| api.ancestors(class).contains(id))
            && api.ancestors(*id).iter().chain([id]).any(casts)
    };
    for id in Vec::from_iter(api.records().filter(is_mixin).map(|(id, _)| id)) {
        api[id].traits = api[id].traits.of_mixin();
    }
}

/// Whether a class template casts `this`, as it would to reach its derived class.
pub fn casts_this(template: Cursor) -> bool {
    let casts = [CXCursor_CXXStaticCastExpr, CXCursor_CStyleCastExpr, CXCursor_CXXReinterpretCastExpr];
    let is_this = |operand: Cursor| {
        super::bodies::leftmost(operand).take(4).any(|it| it.kind() == CXCursor_CXXThisExpr)
    };
    let is_cast = |it: &Cursor| {
        casts.contains(&it.kind())
            && it.children().last().is_some_and(|&it| it.kind() != CXCursor_MemberRefExpr && is_this(it))
    };
    template.definition().is_some_and(|definition| definition.descendants().iter().any(is_cast))
}

/// Notes what each holder holds. It gets that class's constructors in place of its own.
pub fn settle_holders(api: &mut Api, holders: &[Pattern]) {
    for at in 0..api.records.len() {
        let base = api.records[at].bases().find(|&base| Pattern::any_of(holders, &api[base].subjects()));
        api.records[at].holds =
            base.and_then(|base| api[base].instance.as_ref()?.args.first()?.ty.as_ref()?.record());
    }
    let Api { records, functions, .. } = api;
    functions.retain(|it| {
        !it.is_constructor() || it.head.scope.record.is_none_or(|id| records[id.0].holds.is_none())
    });
}
