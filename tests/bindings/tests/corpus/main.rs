//! Rust twins of the programs that wrote each `expected.txt` in `corpus`.

#[macro_use]
mod transcript;

mod anonymous_members_by_value;
mod bit_vectors_and_nested_containers;
mod bitfield_sign_and_packing;
mod callback_kept_and_called_from_thread;
mod cast_and_initializer_macros;
mod declared_but_never_defined;
mod default_arguments_in_class_scope;
mod doc_comments_as_doctests;
mod enum_unlisted_and_duplicate_values;
mod exceptions_of_any_type;
mod interface_implemented_by_caller;
mod keywords_and_shared_names;
mod move_only_and_false_copyable;
mod multiple_inheritance_and_covariance;
mod namespaces_and_flattened_names;
mod operators_and_hidden_friends;
mod overloads_const_ref_and_width;
mod packed_and_over_aligned;
mod restricted_constructors_and_destructors;
mod small_nontrivial_by_value;
mod static_inline_and_variadics;
mod strings_with_nul_and_views;
mod template_members_that_do_not_compile;
mod template_values_and_specialisations;
