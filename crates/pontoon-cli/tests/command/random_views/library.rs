//! Families of classes: an owner of some numbers, a view of them, and a bag of views.

use crate::random_abi::Random;

/// How an owner keeps `value`.
struct Storage {
    member: &'static str,
    start: &'static str,
    address: &'static str,
    /// Moves the number elsewhere.
    grow: &'static str,
    end: Option<&'static str>,
}

const STORAGES: [Storage; 7] = [
    Storage {
        member: "std::vector<int> cells",
        start: "cells.push_back(value);",
        address: "cells.data()",
        grow: "cells.resize(cells.capacity() + 9);",
        end: None,
    },
    Storage {
        member: "std::unique_ptr<int> cell",
        start: "cell = std::make_unique<int>(value);",
        address: "cell.get()",
        grow: "cell = std::make_unique<int>(*cell);",
        end: None,
    },
    Storage {
        member: "std::shared_ptr<int> cell",
        start: "cell = std::make_shared<int>(value);",
        address: "cell.get()",
        grow: "cell = std::make_shared<int>(*cell);",
        end: None,
    },
    Storage {
        member: "std::map<int, int> cells",
        start: "cells[0] = value;",
        address: "&cells.at(0)",
        grow: "cells = std::map<int, int>(cells);",
        end: None,
    },
    Storage { member: "int cells[2]", start: "cells[0] = value;", address: "cells", grow: "", end: None },
    Storage {
        member: "int *cell",
        start: "cell = new int(value);",
        address: "cell",
        grow: "delete std::exchange(cell, new int(*cell));",
        end: Some("delete cell;"),
    },
    Storage {
        member: "void *block",
        start: "block = new int(value);",
        address: "static_cast<int *>(block)",
        grow: "delete static_cast<int *>(std::exchange(block, new int(*data())));",
        end: Some("delete static_cast<int *>(block);"),
    },
];

/// How a view reaches the number: its member `link`, that member's value for `owner`, and the number.
const LINKS: [(&str, &str, &str); 9] = [
    ("const int *link", "owner.data()", "*link"),
    ("const Owner *link", "&owner", "*link->data()"),
    ("const void *link", "owner.data()", "*static_cast<const int *>(link)"),
    ("std::span<const int> link", "std::span(owner.data(), 1)", "link[0]"),
    ("std::reference_wrapper<const Owner> link", "std::cref(owner)", "*link.get().data()"),
    ("std::optional<const int *> link", "std::optional(owner.data())", "**link"),
    ("std::vector<const int *> link", "std::vector{owner.data()}", "*link[0]"),
    ("std::pair<int, const int *> link", "std::pair(0, owner.data())", "*link.second"),
    ("struct Inner { const int *at; } link", "Inner{owner.data()}", "*link.at"),
];

/// What else a view can have. Each changes how Rust holds it.
const EXTRAS: [&str; 3] = ["", "std::string label;", "public: virtual ~View() = default;"];

/// Roundabout ways to return `MADE`, a view.
const RETURNS: [&str; 9] = [
    "return MADE;",
    "View made = MADE; return made;",
    "View all[] = {MADE}; return all[0];",
    "std::vector<View> all{MADE, MADE}; return all.back();",
    "auto [made, count] = std::pair(MADE, 1); return made;",
    "auto make = [&] { return MADE; }; return make();",
    "std::function<View()> make = [&] { return MADE; }; return make();",
    "std::optional<View> made; made.emplace(MADE); return *made;",
    "alignas(View) char room[sizeof(View)]; auto at = new (room) View(MADE); View made = *at; at->~View(); return made;",
];

/// Those to set `link` to `MADE`.
const STORES: [&str; 5] = [
    "link = MADE;",
    "auto &own = link; own = MADE;",
    "decltype(link) next = MADE; std::swap(link, next);",
    "auto store = [&] { link = MADE; }; store();",
    "for (const decltype(link) &each : {decltype(link)(MADE)}) link = each;",
];

const INCLUDES: [&str; 9] =
    ["functional", "map", "memory", "new", "optional", "span", "string", "utility", "vector"];

#[derive(Default)]
pub struct Library {
    pub header: String,
    pub source: String,
}

impl Library {
    pub fn new(random: &mut Random, families: usize) -> Self {
        let header = INCLUDES.map(|name| format!("#include <{name}>\n")).concat();
        let mut library = Self { header, source: "#include \"views.hpp\"\n".into() };
        (0..families).for_each(|family| library.add_family(random, family));
        library
    }

    fn add_family(&mut self, random: &mut Random, family: usize) {
        let Storage { member, start, address, grow, end } = &STORAGES[random.below(STORAGES.len())];
        // Every kind of link comes up.
        let (link, target, number) = LINKS[family % LINKS.len()];
        let extra = EXTRAS[random.below(EXTRAS.len())];
        let destructor = if end.is_some() { "~Owner();" } else { "" };
        let mut body = |ways: &[&str], made: &str| ways[random.below(ways.len())].replace("MADE", made);
        let mut definitions = vec![
            format!("Owner::Owner(int value) {{ {start} }}"),
            format!("const int *Owner::data() const {{ return {address}; }}"),
            format!("void Owner::grow() {{ {grow} }}"),
            format!("View Owner::view() const {{ {} }}", body(&RETURNS, "View(*this)")),
            "std::vector<View> Owner::all() const { return {view(), view()}; }".into(),
            format!("std::optional<View> Owner::maybe() const {{ {} }}", body(&RETURNS, "view()")),
            "std::function<int()> Owner::reader() const { return [this] { return *data(); }; }".into(),
            format!("View::View(const Owner &owner) : link({target}) {{}}"),
            format!("void View::aim(const Owner &owner) {{ {} }}", body(&STORES, target)),
            format!("void View::follow(const View &other) {{ {} }}", body(&STORES, "other.link")),
            format!("View View::next() const {{ {} }}", body(&RETURNS, "*this")),
            format!("const int &View::number() const {{ return {number}; }}"),
            "Bag::Bag(const View &view) { put(view); }".into(),
            "void Bag::put(const View &view) { views.push_back(view); }".into(),
            format!("View Bag::last() const {{ {} }}", body(&RETURNS, "views.back()")),
            format!("View second(const View &, const View &other) {{ {} }}", body(&RETURNS, "other")),
            "void copy(const View &from, View &to) { to = from; }".into(),
        ];
        definitions.extend(end.map(|end| format!("Owner::~Owner() {{ {end} }}")));

        self.header += &format!(
            "namespace family{family} {{
class View;
class Owner {{
    friend View;
    std::string name;
    {member};
    const int *data() const;
public:
    explicit Owner(int value);
    Owner(const Owner &) = delete;
    {destructor}
    void grow();
    View view() const;
    std::vector<View> all() const;
    std::optional<View> maybe() const;
    std::function<int()> reader() const;
}};
class View {{
    {link};
    {extra}
public:
    explicit View(const Owner &owner);
    void aim(const Owner &owner);
    void follow(const View &other);
    View next() const;
    const int &number() const;
}};
class Bag {{
    std::vector<View> views;
public:
    explicit Bag(const View &view);
    void put(const View &view);
    View last() const;
}};
View second(const View &one, const View &other);
void copy(const View &from, View &to);
"
        );
        self.source += &format!("namespace family{family} {{\n");
        for definition in definitions {
            match random.below(3) {
                0 => self.source += &format!("{definition}\n"),
                _ => self.header += &format!("inline {definition}\n"),
            }
        }
        self.header += "}\n";
        self.source += "}\n";
    }
}
