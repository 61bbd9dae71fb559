//! Random functions, which one half defines and both refer to: they link only if the names agree.

use super::{Program, Random};

const FUNCTIONS: usize = 24;
const NUMBERS: [&str; 12] = [
    "bool",
    "char",
    "signed char",
    "unsigned short",
    "int",
    "unsigned long",
    "long long",
    "__int128",
    "wchar_t",
    "char16_t",
    "float",
    "long double",
];
/// `signatures.h` declares these, the templates below, and the aliases that spell compound types.
const CLASSES: [&str; 7] =
    ["Plain", "a::Plain", "a::Plain::Inner", "a::b::Plain", "a::Versioned", "std::Own", "Typedefed"];
const OTHERS: [&str; 4] = ["a::Enum", "a::Plain::Scoped", "decltype(nullptr)", "void *"];
const NAMESPACES: [&str; 4] = ["", "a", "a::b", "std"];

struct Types<'a> {
    random: &'a mut Random,
    /// Using these again is what needs substitutions.
    known: Vec<String>,
}

impl Types<'_> {
    fn class(&mut self, depth: usize) -> String {
        match if depth == 0 { 0 } else { self.random.below(8) } {
            0..3 => format!("::{}", self.random.pick(&CLASSES)),
            3 => format!("::Box<{}>", self.any(depth - 1)),
            4 => format!("::a::Row<{}, {}>", self.any(depth - 1), self.random.below(5) as i32 - 2),
            5 => format!("::a::b::List<{}>", self.list(depth - 1)),
            6 => format!("::std::Holder<{}>", self.any(depth - 1)),
            _ => format!(
                "::Apply<::{}, {}>",
                self.random.pick(&["Box", "std::Holder"]),
                self.random.pick(&["true", "false"])
            ),
        }
    }

    /// A type that can be pointed to, passed and returned.
    fn object(&mut self, depth: usize) -> String {
        if !self.known.is_empty() && self.random.percent(30) {
            return self.random.pick(&self.known);
        }
        let ty = match self.random.below(if depth == 0 { 3 } else { 11 }) {
            0 => return self.random.pick(&NUMBERS).into(),
            1 => self.random.pick(&OTHERS).into(),
            2..5 => self.class(depth),
            5 | 6 => format!("Pointer<{}>", self.qualified(depth - 1)),
            7 => format!("Pointer<Array<{}, {}>>", self.qualified(depth - 1), 1 + self.random.below(12)),
            8 => format!("Pointer<{}>", self.function(&["Function", "Variadic", "Noexcept"], depth - 1)),
            9 => format!("Member<{}, {}>", self.class(depth - 1), self.qualified(depth - 1)),
            _ => format!(
                "Member<{}, {}>",
                self.class(0),
                self.function(&["Function", "Constant", "Expiring"], depth - 1)
            ),
        };
        self.known.push(ty.clone());
        ty
    }

    fn qualified(&mut self, depth: usize) -> String {
        format!(
            "{}{}",
            self.object(depth),
            self.random.pick(&["", "", " const", " volatile", " const volatile"])
        )
    }

    fn any(&mut self, depth: usize) -> String {
        match self.random.pick(&["", "", "", " &", " &&"]) {
            "" => self.object(depth),
            reference => self.qualified(depth) + reference,
        }
    }

    fn list(&mut self, depth: usize) -> String {
        (0..self.random.below(4)).map(|_| self.any(depth)).collect::<Vec<_>>().join(", ")
    }

    fn function(&mut self, aliases: &[&str], depth: usize) -> String {
        let (alias, result, params) = (self.random.pick(aliases), self.any(depth), self.list(depth));
        format!("{alias}<{result}{}{params}>", if params.is_empty() { "" } else { ", " })
    }
}

pub(super) fn generate(random: &mut Random, program: &mut Program) {
    for number in 0..FUNCTIONS {
        let mut types = Types { random, known: Vec::new() };
        program.run += &format!("  puts(typeid({}).name());\n", types.object(3));
        let (mut head, mut args) = ("", String::new());
        if types.random.percent(40) {
            (head, args) = (
                "template <class T, int N, class... U> ",
                format!("<{}, 3, int, {}>", types.class(1), types.object(1)),
            );
            types.known.extend(
                ["T", "T", "typename T::type", "::a::Row<T, N>", "::a::b::List<U *...>"].map(String::from),
            );
        }
        let (result, params) = (types.any(1), types.list(3));
        let (namespace, is_member) = (random.pick(&NAMESPACES), random.percent(40));
        let qualifiers =
            if is_member { random.pick(&["", " const", " volatile &", " const &&"]) } else { "" };
        let name = if is_member && random.percent(30) { "operator()".into() } else { format!("g{number}") };
        let (open, close) = if namespace.is_empty() {
            (String::new(), "")
        } else {
            (format!("namespace {namespace} {{ "), " }")
        };
        let owner = if is_member { format!("Owner{number}::") } else { String::new() };
        let declare = |owner: &str| format!("{head}auto {owner}{name}({params}){qualifiers} -> {result}");
        program.declarations += &match is_member {
            true => format!("{open}struct Owner{number} {{ {}; }};{close}\n", declare("")),
            false => format!("{open}{};{close}\n", declare("")),
        };
        program.halves[random.below(2)] +=
            &format!("{open}{} {{ __builtin_trap(); }}{close}\n", declare(&owner));
        program.run += &format!("  keep(&{namespace}::{owner}{name}{args});\n");
    }
}
