//! The types that an item names. The bindings have to declare each, selected or not.

use super::*;

type Visit<'v> = &'v mut dyn FnMut(&RustType);

impl Item {
    pub fn each_type(&self, visit: Visit) {
        match self {
            Self::Members(_, items) => items.iter().for_each(|item| item.each_type(visit)),
            Self::Function(callable) => {
                callable.call.each_type(visit);
                if let Route::Declared { signature, .. } = &callable.route {
                    signature.each_type(visit);
                }
            }
            Self::Variadic(variadic) => variadic.signature.each_type(visit),
            Self::Forwarder(forwarder) => forwarder.signature.each_type(visit),
            Self::BuilderType(builder, _) => builder.call.each_type(visit),
            Self::GenericTrait(generic) => generic.cases.iter().for_each(|(key, _)| visit(key)),
            Self::UsedTrait(generic) => {
                let fixed = generic.params.iter().filter_map(|(_, it)| it.fixed());
                fixed.chain(generic.cases.iter().flat_map(|case| &case.types)).for_each(visit);
            }
            Self::Struct(structure) => {
                if let Body::Plain(plain) = &structure.body {
                    plain.members.iter().for_each(|member| visit(&member.ty));
                }
            }
            Self::Stored(container) => visit(&container.value.rust.unaliased()),
            Self::Base(base) => visit(&base.base),
            Self::Subclass(subclass) => {
                subclass.methods.iter().for_each(|method| method.call.each_type(visit))
            }
            Self::Constant(constant) => visit(&constant.ty),
            Self::Static(symbol) => visit(&symbol.ty),
            Self::Alias(alias) => visit(&alias.target),
            // These name only what the item that they come with names, or the function that they call.
            Self::BuilderStart(_)
            | Self::Overloaded(_)
            | Self::GenericFunction(_)
            | Self::UsedFunction(_)
            | Self::Markers(..)
            | Self::Accessors(_)
            | Self::FlexibleArray(_)
            | Self::BaseMethods(..)
            | Self::Relay(..)
            | Self::Impl(_)
            | Self::Comparisons(_) => {}
            Self::Downcasts(_)
            | Self::Enum(_)
            | Self::Reexport(_)
            | Self::ReexportAll(_)
            | Self::Parent(_)
            | Self::Library(_)
            | Self::Loader { .. } => {}
        }
    }
}

impl Call {
    fn each_type(&self, visit: Visit) {
        self.result.each_type(visit);
        for arg in &self.args {
            arg.shape.each_type(visit);
            arg.declared.iter().for_each(&mut *visit);
        }
        self.outs().for_each(|out| out.value.each_type(visit));
    }
}

impl Shape {
    pub fn each_type(&self, visit: Visit) {
        visit(&self.rust);
        self.accepts.iter().for_each(|accepts| visit(&accepts.declared));
    }
}

impl CSignature {
    fn each_type(&self, visit: Visit) {
        self.params.iter().map(|(_, ty)| ty).chain(&self.result).for_each(visit);
    }
}
