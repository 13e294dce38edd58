//! Real calls into each library in `features`.

mod arguments;
mod c_roles;
mod c_types;
mod callbacks;
mod classes;
mod containers;
mod durations;
mod everyday;
mod handles;
mod lifetimes;
mod loaded;
mod oddities;
mod operators;
mod preset_rules;
mod shared_parts;
mod shortcuts;
mod smart_pointers;
mod standard_types;
mod streams;
mod support;
mod views;
