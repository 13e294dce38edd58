//! The C++ class that forwards its virtual methods to Rust.

use super::Wrappers;
use crate::contract::Virtual;
use crate::model::ir::*;
use crate::plan::Call;

impl Wrappers<'_> {
    pub fn subclass_text<'m>(
        &self,
        id: RecordId,
        methods: impl Iterator<Item = (Virtual, &'m Call)>,
    ) -> String {
        let (api, base) = (self.api, self.qualifier(id));
        let mut text = format!(
            "struct $name final : {base} {{\n    pontoon::Closure pn_rust;\n    template <class... A> explicit $name(const void *pn_closure, A &&...pn_args)\n        \
             : {base}(std::forward<A>(pn_args)...), pn_rust(pn_closure) {{}}\n"
        );
        for (at, (Virtual { id, overrides, has_base }, call)) in methods.enumerate() {
            let function = &api[id];
            let types: Vec<String> = function.params.iter().map(|param| param.ty.spell(api)).collect();
            let params: Vec<String> =
                types.iter().enumerate().map(|(at, ty)| format!("{ty} pn_{at}")).collect();
            let args: Vec<String> =
                types.iter().enumerate().map(|(at, ty)| format!("std::forward<{ty}>(pn_{at})")).collect();
            let (result, params) = (function.result.spell(api), params.join(", "));
            let qualifiers = function.qualifiers();
            let name = &function.head.name;
            if overrides {
                let codecs: String = call.args.iter().map(|arg| format!(", {}", arg.shape.codec)).collect();
                let callback = format!(
                    "pontoon::Callback<{}, {result}, {}, pontoon::Value<std::size_t>, pontoon::Value<const void *>{codecs}>",
                    !function.is_noexcept, call.result.codec
                );
                let (noexcept, args) = (
                    if function.is_noexcept { " noexcept" } else { "" },
                    args.iter().map(|arg| format!(", {arg}")).collect::<String>(),
                );
                text += &format!(
                    "    {result} {name}({params}){qualifiers}{noexcept} override {{\n        return {callback}::call(pn_rust, {at}u, this{args});\n    }}\n"
                );
            }
            if has_base {
                let owner = function.head.scope.record.map(|owner| self.qualifier(owner)).unwrap_or_default();
                text += &format!(
                    "    {result} pn_base_{at}({params}){qualifiers} {{ return {owner}::{name}({}); }}\n",
                    args.join(", ")
                );
            }
        }
        text + "};"
    }
}
