//! The Rust kin of `std::variant`: one enum for each number of alternatives.

macro_rules! variants {
    ($($name:ident($($alternative:ident)*))*) => {$(
        /// A `std::variant`. `V0` holds the first alternative, `V1` the second, and so on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name<$($alternative),*> {$(
            #[doc = concat!("Alternative `", stringify!($alternative), "`.")]
            $alternative($alternative),
        )*}
    )*};
}

variants! {
    Variant1(V0)
    Variant2(V0 V1)
    Variant3(V0 V1 V2)
    Variant4(V0 V1 V2 V3)
    Variant5(V0 V1 V2 V3 V4)
    Variant6(V0 V1 V2 V3 V4 V5)
    Variant7(V0 V1 V2 V3 V4 V5 V6)
    Variant8(V0 V1 V2 V3 V4 V5 V6 V7)
    Variant9(V0 V1 V2 V3 V4 V5 V6 V7 V8)
    Variant10(V0 V1 V2 V3 V4 V5 V6 V7 V8 V9)
    Variant11(V0 V1 V2 V3 V4 V5 V6 V7 V8 V9 V10)
    Variant12(V0 V1 V2 V3 V4 V5 V6 V7 V8 V9 V10 V11)
    Variant13(V0 V1 V2 V3 V4 V5 V6 V7 V8 V9 V10 V11 V12)
    Variant14(V0 V1 V2 V3 V4 V5 V6 V7 V8 V9 V10 V11 V12 V13)
    Variant15(V0 V1 V2 V3 V4 V5 V6 V7 V8 V9 V10 V11 V12 V13 V14)
    Variant16(V0 V1 V2 V3 V4 V5 V6 V7 V8 V9 V10 V11 V12 V13 V14 V15)
}
