//! C++ of one's own that works on tensors. Its preset inherits `pontoon-torch`, and so uses that crate's types.

pontoon::include_bindings!();
