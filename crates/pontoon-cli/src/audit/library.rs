//! The calls of a crate, indexed by the objects that they make and take.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use pontoon_gen::calls::{Callable, Calls, Param, Ty};

/// The most calls, one inside the other, that make an argument.
pub const DEEPEST: usize = 4;

pub struct Library {
    pub callables: Vec<Callable>,
    /// The callables from here on are the preset's helpers.
    pub first_helper: usize,
    pub enums: BTreeMap<String, Vec<String>>,
    /// Why each cannot be called, if it cannot.
    pub obstacles: Vec<Option<String>>,
    /// The number of each way from a product's type to a reference that a parameter takes.
    pub views: BTreeMap<(String, Ty), usize>,
    /// What the type of each product can be passed as.
    uses: BTreeMap<String, Vec<Ty>>,
    /// What makes each of those, with how deep that is: 1 if it takes no object. The shallowest come first.
    makers: HashMap<Ty, Vec<(usize, usize)>>,
    /// The callable that drops each product's type.
    pub drops: HashMap<String, usize>,
    /// The callables whose first parameter it is.
    methods: HashMap<Ty, Vec<usize>>,
}

impl Library {
    pub fn new(calls: Calls, helpers: Vec<Callable>, is_left_out: impl Fn(&Callable) -> bool) -> Self {
        let Calls { mut callables, derefs, enums } = calls;
        let products =
            callables.iter().chain(&helpers).filter_map(|it| Some(it.product.as_ref()?.ty.clone()));
        let products = BTreeSet::from_iter(products);
        let owned = products.iter().filter(|ty| !ty.starts_with('&')).cloned();
        let drops = owned.clone().zip(callables.len()..).collect();
        callables.extend(owned.map(|ty| Callable {
            path: "drop".into(),
            params: vec![Param { name: String::new(), setter: None, ty: Ty::Moved(ty) }],
            ..Callable::default()
        }));
        let first_helper = callables.len();
        callables.extend(helpers);
        let obstacles =
            callables.iter().map(|it| is_left_out(it).then(|| "the preset leaves it out".into())).collect();
        let derefs: HashMap<_, _> =
            derefs.iter().map(|(from, to, is_mutable)| (from, (to, *is_mutable))).collect();
        let needed =
            BTreeSet::from_iter(callables.iter().flat_map(|it| &it.params).flat_map(|it| objects_in(&it.ty)));
        let mut uses = BTreeMap::new();
        for ty in &products {
            let next =
                |(ty, is_mutable): &(&String, bool)| derefs.get(ty).map(|it| (it.0, it.1 && *is_mutable));
            let targets = std::iter::successors(Some((ty, true)), next).take(derefs.len() + 1);
            let lent =
                targets.flat_map(|(to, is_mutable)| [false, is_mutable].map(|it| Ty::Lent(to.clone(), it)));
            let all =
                BTreeSet::from_iter(lent.chain([Ty::Moved(ty.clone())]).filter(|it| needed.contains(it)));
            uses.insert(ty.clone(), Vec::from_iter(all));
        }
        let (views, makers, methods) = Default::default();
        let mut library =
            Self { callables, first_helper, enums, obstacles, views, uses, drops, makers, methods };
        library.index();
        library
    }

    /// Finds what can be called in spite of the obstacles, and gives the rest theirs.
    pub fn index(&mut self) {
        (self.makers, self.methods) = Default::default();
        let pairs =
            self.uses.iter().flat_map(|(ty, uses)| uses.iter().map(move |it| (ty.clone(), it.clone())));
        self.views = pairs.filter(|(_, it)| matches!(it, Ty::Lent(..))).zip(0..).collect();
        let mut waiting =
            Vec::from_iter((0..self.callables.len()).filter(|&at| self.obstacles[at].is_none()));
        for depth in 1..=DEEPEST + 1 {
            let is_ready =
                |at: &usize| self.callables[*at].params.iter().all(|it| self.can_make(&it.ty, depth - 1));
            let ready: Vec<usize>;
            (ready, waiting) = waiting.into_iter().partition(is_ready);
            for at in ready {
                let callable = &self.callables[at];
                let uses = callable.product.iter().flat_map(|product| &self.uses[&product.ty]);
                uses.for_each(|ty| self.makers.entry(ty.clone()).or_default().push((at, depth)));
                let object = callable.params.first().map(|it| &it.ty).filter(|it| matches!(it, Ty::Lent(..)));
                object.into_iter().for_each(|ty| self.methods.entry(ty.clone()).or_default().push(at));
            }
        }
        for at in waiting {
            let lacking = self.callables[at].params.iter().find_map(|it| self.lacking(&it.ty, DEEPEST));
            self.obstacles[at] =
                lacking.map(|ty| format!("nothing makes a `{}`", ty.replace("<'static>", "")));
        }
    }

    /// Takes out a callable or a view that does not compile. Their numbers run on, and hold until [`Self::index`].
    pub fn refuse(&mut self, number: usize, message: &str) {
        if let Some(obstacle) = self.obstacles.get_mut(number) {
            *obstacle = Some(format!("rustc refuses the generated call: {message}"));
        } else if let Some((from, to)) = self.views.keys().nth(number - self.callables.len()) {
            self.uses.entry(from.clone()).or_default().retain(|it| it != to);
        }
    }

    /// Whether it is a function of the bindings, as against a helper or a struct's literal.
    pub fn is_audited(&self, callable: usize) -> bool {
        self.callables[callable].declaration.is_some()
    }

    pub fn uses(&self, product: &str) -> &[Ty] {
        &self.uses[product]
    }

    /// Those that make an object with at most `depth` calls, one inside the other.
    pub fn makers(&self, object: &Ty, depth: usize) -> &[(usize, usize)] {
        let all = self.makers.get(object).map_or(&[][..], Vec::as_slice);
        &all[..all.partition_point(|(_, own)| *own <= depth)]
    }

    pub fn methods(&self, object: &Ty) -> &[usize] {
        self.methods.get(object).map_or(&[], Vec::as_slice)
    }

    pub fn can_make(&self, ty: &Ty, depth: usize) -> bool {
        self.lacking(ty, depth).is_none()
    }

    /// The name of a type without which there is no value of `ty`.
    fn lacking<'t>(&self, ty: &'t Ty, depth: usize) -> Option<&'t str> {
        match ty {
            Ty::Number(_) | Ty::Text | Ty::CText | Ty::Option(_) => None,
            Ty::Other(name) => Some(name),
            Ty::Enum(name) => self.enums.get(name).is_none_or(Vec::is_empty).then_some(name),
            Ty::Moved(name) | Ty::Lent(name, _) => self.makers(ty, depth).is_empty().then_some(name),
            Ty::Ref(inner, _) | Ty::List(inner) | Ty::Wrapped(_, inner) => self.lacking(inner, depth),
            Ty::Array(parts) | Ty::Tuple(parts) => parts.iter().find_map(|it| self.lacking(it, depth)),
            Ty::Variant(cases) if cases.iter().any(|it| self.can_make(it, depth)) => None,
            Ty::Variant(cases) => self.lacking(&cases[0], depth),
        }
    }
}

fn objects_in(ty: &Ty) -> Vec<&Ty> {
    match ty {
        Ty::Moved(_) | Ty::Lent(..) => vec![ty],
        Ty::Ref(inner, _) | Ty::List(inner) | Ty::Option(inner) | Ty::Wrapped(_, inner) => objects_in(inner),
        Ty::Array(parts) | Ty::Tuple(parts) | Ty::Variant(parts) => {
            parts.iter().flat_map(objects_in).collect()
        }
        Ty::Number(_) | Ty::Text | Ty::CText | Ty::Enum(_) | Ty::Other(_) => Vec::new(),
    }
}
