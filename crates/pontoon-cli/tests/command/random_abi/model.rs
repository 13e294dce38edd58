//! Random structs and signatures, and values for them.

/// The C type, the Rust type, and how many bits of a value it holds exactly.
pub const SCALARS: [(&str, &str, u32); 13] = [
    ("bool", "bool", 1),
    ("int8_t", "i8", 8),
    ("uint8_t", "u8", 8),
    ("int16_t", "i16", 16),
    ("uint16_t", "u16", 16),
    ("int32_t", "i32", 32),
    ("uint32_t", "u32", 32),
    ("int64_t", "i64", 64),
    ("uint64_t", "u64", 64),
    ("float", "f32", 20),
    ("double", "f64", 50),
    // Twice, because floats decide which registers a struct travels in.
    ("float", "f32", 20),
    ("double", "f64", 50),
];

/// How many of the scalars can be bit-fields.
const INTEGERS: usize = 9;

/// The most scalars that a struct may hold and still be used in another.
const MOST_LEAVES: usize = 6;

#[derive(Clone)]
pub enum Type {
    /// An index into [`SCALARS`], and the width if it is a bit-field.
    Scalar(usize, Option<u32>),
    Array(Box<Type>, usize),
    Record(usize),
}

pub struct Record {
    pub is_union: bool,
    pub attribute: &'static str,
    pub fields: Vec<Type>,
    /// The fields that hold values: all of a struct's, and one of a union's.
    pub live: Vec<usize>,
}

pub struct Function {
    pub result: Type,
    pub params: Vec<Type>,
}

pub struct Library {
    pub records: Vec<Record>,
    pub functions: Vec<Function>,
}

/// SplitMix64. It is written out so that a seed means the same library for ever.
pub struct Random(pub u64);

impl Random {
    /// The seed of a test: its own, unless `PONTOON_TEST_SEED` asks for another.
    pub fn seed(own: u64) -> u64 {
        std::env::var("PONTOON_TEST_SEED").map_or(own, |seed| seed.parse().unwrap())
    }

    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.next() % end as u64) as usize
    }
}

/// A scalar inside a value: how C and Rust reach it, its type and its width.
pub struct Leaf {
    pub c: String,
    pub rust: String,
    pub scalar: usize,
    pub width: Option<u32>,
}

impl Library {
    pub fn new(random: &mut Random, size: usize) -> Self {
        let mut library = Self { records: Vec::new(), functions: Vec::new() };
        for _ in 0..size {
            // Arm has rules of its own for up to four floats of one type.
            let float = (random.below(4) == 0).then(|| INTEGERS + random.below(2));
            let field =
                |random: &mut Random| float.map_or(library.field(random), |it| library.floats(it, random));
            let fields: Vec<Type> = (0..=random.below(4)).map(|_| field(random)).collect();
            let is_union = random.below(if float.is_some() { 3 } else { 8 }) == 0;
            let live = if is_union { vec![random.below(fields.len())] } else { (0..fields.len()).collect() };
            let attributes = ["__attribute__((packed))", "__attribute__((aligned(16)))"];
            let attribute = attributes.get(random.below(10)).copied().unwrap_or_default();
            library.records.push(Record { is_union, attribute, fields, live });
        }
        for at in 0..size {
            let value = |random: &mut Random| match random.below(2) {
                0 => Type::Scalar(random.below(SCALARS.len()), None),
                _ => Type::Record(random.below(size)),
            };
            let mut params: Vec<Type> = (0..random.below(10)).map(|_| value(random)).collect();
            params.insert(random.below(params.len() + 1), Type::Record(at));
            library.functions.push(Function { result: value(random), params });
        }
        library
    }

    /// A field whose values are all of one scalar type.
    fn floats(&self, scalar: usize, random: &mut Random) -> Type {
        let inner = Type::Record(random.below(self.records.len().max(1)));
        let fits = |leaves: Vec<Leaf>| {
            leaves.len() <= 3 && leaves.iter().all(|it| SCALARS[it.scalar] == SCALARS[scalar])
        };
        match random.below(4) {
            _ if !self.records.is_empty() && fits(self.leaves(&inner)) => inner,
            0 => Type::Array(Box::new(Type::Scalar(scalar, None)), 1 + random.below(3)),
            _ => Type::Scalar(scalar, None),
        }
    }

    fn field(&self, random: &mut Random) -> Type {
        let scalar = Type::Scalar(random.below(SCALARS.len()), None);
        let inner = Type::Record(random.below(self.records.len().max(1)));
        let is_small = !self.records.is_empty() && self.leaves(&inner).len() <= MOST_LEAVES;
        match random.below(12) {
            0 | 1 => {
                let scalar = random.below(INTEGERS);
                Type::Scalar(scalar, Some(1 + random.below(SCALARS[scalar].2 as usize) as u32))
            }
            2 => Type::Array(Box::new(scalar), 1 + random.below(3)),
            3 if is_small => Type::Array(Box::new(inner), 1 + random.below(2)),
            4 | 5 if is_small => inner,
            _ => scalar,
        }
    }

    pub fn leaves(&self, ty: &Type) -> Vec<Leaf> {
        let inside = |ty: &Type, c: String, rust: String| {
            let leaves = self.leaves(ty).into_iter();
            leaves.map(move |leaf| Leaf { c: c.clone() + &leaf.c, rust: rust.clone() + &leaf.rust, ..leaf })
        };
        match *ty {
            Type::Scalar(scalar, width) => {
                vec![Leaf { c: String::new(), rust: String::new(), scalar, width }]
            }
            Type::Array(ref element, len) => {
                (0..len).flat_map(|at| inside(element, format!("[{at}]"), format!("[{at}]"))).collect()
            }
            Type::Record(record) => {
                let Record { fields, live, .. } = &self.records[record];
                live.iter()
                    .flat_map(|&at| inside(&fields[at], format!(".m{at}"), format!(".m{at}()")))
                    .collect()
            }
        }
    }
}

impl Leaf {
    pub fn bits(&self) -> u32 {
        self.width.unwrap_or(SCALARS[self.scalar].2)
    }

    /// A value that it holds exactly, as a signed number of the same bits.
    pub fn value(&self, random: &mut Random) -> i64 {
        let (word, spare) = (random.next(), 64 - self.bits());
        if SCALARS[self.scalar].1.starts_with(['u', 'b']) {
            (word >> spare) as i64
        } else {
            word as i64 >> spare
        }
    }
}
