//! Functions that Rust calls as C does, with no wrapper.

use super::Calls;
use crate::lower::Outcome;
use crate::model::ir::Function;
use crate::plan::CSignature;

impl Calls<'_> {
    /// Fails if Rust cannot pass a parameter or take the result exactly as C does.
    pub fn c_signature(&self, function: &Function) -> Outcome<CSignature> {
        let named =
            self.names.parameters(&function.head.scope, function, &[]).into_iter().zip(&function.params);
        Ok(CSignature {
            params: named
                .map(|(name, param)| Ok((name, self.types.c_value(&param.ty)?)))
                .collect::<Outcome<_>>()?,
            is_variadic: function.is_variadic,
            result: self.types.c_output(&function.result)?,
        })
    }
}
