//! Values, conditions, indices and places. One that is asked not to vary is the same for all threads of a block.

use super::Generator;

const INTEGERS: [&str; 16] = [
    "0",
    "1",
    "-1",
    "2",
    "3",
    "7",
    "16",
    "100",
    "-128",
    "255",
    "65535",
    "0x7fffffff",
    "0x80000000",
    "0xffffffff",
    "0x100000001",
    "0x8000000000000000",
];
const FLOATS: [&str; 10] = ["0", "-0.0", "1", "-1", "2", "0.5", "0.1", "-2.5", "1e30", "1e-40"];

pub(super) fn is_float(ty: &str) -> bool {
    ty.starts_with('f')
}

pub(super) fn bits(ty: &str) -> usize {
    ty[1..].parse().expect("a type is a letter and a width")
}

impl Generator {
    pub(super) fn any_type(&mut self) -> &'static str {
        self.random.pick(&self.types)
    }

    fn counter(&mut self, varies: bool) -> String {
        let fitting: Vec<_> = self.counters.iter().filter(|it| varies || !it.varies).collect();
        if fitting.is_empty() { "n".into() } else { self.random.pick(&fitting).name.clone() }
    }

    /// From 0 to less than 1024.
    pub(super) fn index(&mut self, varies: bool) -> String {
        let k = self.counter(varies);
        let index = match (self.random.below(20), varies) {
            (0..6, false) => k,
            (6..10, false) => format!("{k} * {} + n", self.random.below(8)),
            (10..15, false) => "(u8)u_i32".into(),
            (_, false) => self.random.pick(&["BLOCK", "size", "n + 3"]).into(),
            (0 | 1, _) => format!("id + {k} + {}", self.random.below(4)),
            (2, _) => format!("3 * id + {k}"),
            (3, _) => format!("TABLE - 1 - id - {k}"),
            (4, _) => format!("rank * n + (ty ^ {k})"),
            (5, _) => "min(max(id - n, 0), 100)".into(),
            (6, _) => "id % (n + 14)".into(),
            (7 | 8, _) => {
                let operation =
                    self.random.pick(&["/ 16", "% 16", ">> 3", "& 31", "^ 8", "% 24", "& ~7", "| 1"]);
                format!("{} {operation}", self.random.pick(&["rank", "tx", "(id + n)", "(u32)id"]))
            }
            (9, _) => "(u64)id * 2 + n".into(),
            // These wrap, or turn positive, in the middle of a group of lanes.
            (10, _) => self
                .random
                .pick(&[
                    "(i64)(u32)(id - n) % 1000",
                    "(i64)(i32)(id + n + 0x7ffffff0u) & 511",
                    "(u8)(id + 250 + n)",
                    "(i8)(id + n) + 128",
                    "(i64)(id - 4 * n) + 20",
                    "(id - 4 * n) / 4 + 5",
                    "(i64)(u32)(id + n + 0xffffff00u) - 0xffffff00 & 1023",
                ])
                .into(),
            (11 | 12, _) => format!("(u8){}", self.value("i32", 1, true)),
            (13 | 14, _) => "x".into(),
            (15, _) => format!("x + {}", self.random.pick(&["id", &k, "1"])),
            (16, _) => format!("{k} * 4 + tx"),
            (17, _) => k,
            _ => "id".into(),
        };
        format!("({index})")
    }

    /// Below 8.
    pub(super) fn small_index(&mut self, varies: bool) -> String {
        match self.random.below(5) {
            0 | 1 => self.random.below(8).to_string(),
            2 => format!("{} & 7", self.counter(varies)),
            _ => format!("{} % 8", self.index(varies)),
        }
    }

    /// Another name for the output, unless that is `restrict`.
    pub(super) fn output(&mut self) -> &'static str {
        if !self.has.restrict && self.random.percent(40) { "alias" } else { "out" }
    }

    /// Eight elements that no other thread uses.
    pub(super) fn own_array(&mut self, ty: &str) -> String {
        match (self.random.below(6), ty) {
            (0 | 1, "u32") => "p".into(),
            (2, "u32") if self.has.barriers => "s->own[rank]".into(),
            (3, "u32") if self.has.writes_arguments && self.in_function.is_none() => "arguments.own".into(),
            (0 | 4, _) => format!("local_{ty}"),
            _ => format!("{}->own_{ty}[id]", self.output()),
        }
    }

    /// An object that no other thread uses.
    pub(super) fn place(&mut self, ty: &str) -> String {
        let varies = self.random.percent(50);
        let place = match (self.random.below(9), ty) {
            (0, "i32") => "mixed.a".into(),
            (0, "i16") => "mixed.b".into(),
            (0, "u8") => format!("mixed.c[{} % 6]", self.index(varies)),
            (1, "u8" | "i8" | "u16") => format!("(({ty} *)p)[{} & 15]", self.index(varies)),
            (2, _) => format!("{}->row_{ty}[id]", self.output()),
            (3, _) => format!("{}->column_{ty}[{}][id]", self.output(), self.small_index(varies)),
            _ => format!("{}[{}]", self.own_array(ty), self.small_index(varies)),
        };
        if self.has.volatile && self.random.percent(30) {
            format!("*(volatile {ty} *)&{place}")
        } else {
            place
        }
    }

    pub(super) fn condition(&mut self, depth: usize, varies: bool) -> String {
        let (ty, order) = (self.any_type(), self.random.pick(&["<", "<=", ">", ">=", "==", "!="]));
        match self.random.below(if depth == 0 { 4 } else { 6 }) {
            // The second part is undefined where the first fails.
            0 if self.random.percent(20) => {
                let guarded = self.random.pick(&[
                    "$u32 < 32 && 0x5a5a5a5au >> $u32 & 1",
                    "$i32 != 0x7fffffff && $i32 + 1 > n",
                    "$i32 < 9 && $i32 > -9 && $i32 * 0x1000000 < size",
                ]);
                format!("({})", guarded.replace('$', if varies { "v_" } else { "u_" }))
            }
            0 => {
                format!("({} {order} {})", self.index(varies), self.random.below(if varies { 70 } else { 8 }))
            }
            1 => format!("({} & {} ? 1 : 0)", self.index(varies), 1 << self.random.below(6)),
            2 | 3 => format!("({} {order} {})", self.value(ty, depth, varies), self.value(ty, 0, varies)),
            _ => {
                let (left, other_varies) =
                    (self.condition(depth - 1, varies), varies && self.random.percent(50));
                let operator = self.random.pick(&["&& ", "|| ", "!= ", "&& !", "& "]);
                format!("({left} {operator}{})", self.condition(depth - 1, other_varies))
            }
        }
    }

    pub(super) fn value(&mut self, ty: &str, depth: usize, varies: bool) -> String {
        let varies = varies && self.random.percent(90);
        let value = match depth {
            0 => self.leaf(ty, varies),
            _ if self.random.percent(15) => self.converted(ty, depth - 1, varies),
            _ => self.operation(ty, depth - 1, varies),
        };
        format!("({ty})({value})")
    }

    fn leaf(&mut self, ty: &str, varies: bool) -> String {
        let may_load = varies || self.has.uniform_loads;
        match self.random.below(14) {
            0 | 1 if is_float(ty) => self.random.pick(&FLOATS).into(),
            0 | 1 => self.random.pick(&INTEGERS).into(),
            2 => self.index(varies),
            3 | 4 if may_load => format!("in->table_{ty}[{}]", self.index(varies)),
            5 | 6 if varies => self.place(ty),
            7 if varies => match self.random.below(3) {
                0 => format!("id < n ? 0 : in->table_{ty}[(u32)(id - n)]"),
                1 => format!("(in->table_{ty} + 500)[id - 90 * n]"),
                _ => format!("({} ? in->table_{ty} : out->row_{ty})[id]", self.condition(0, true)),
            },
            8 | 9 if may_load && self.has.barriers => {
                let board = self.random.pick(&["tile", "tile", "(out->board + BLOCK * size)"]);
                let index = if varies && self.random.percent(30) {
                    "rank".into()
                } else {
                    self.index(varies) + " % size"
                };
                format!("{board}[{index}]")
            }
            10 if self.in_function.is_none() => format!("arguments.list[{}]", self.small_index(varies)),
            _ => format!("{}_{ty}", if varies { "v" } else { "u" }),
        }
    }

    fn converted(&mut self, ty: &str, depth: usize, varies: bool) -> String {
        let from = self.any_type();
        let value = self.value(from, depth, varies);
        if !is_float(from) || is_float(ty) {
            return value;
        }
        // Up to three quarters of the range, which both floats hold exactly.
        let is_signed = ty.starts_with('i');
        let most = 3u64 << (bits(ty) - 2 - usize::from(is_signed));
        let least = if is_signed { format!("-{most}.0") } else { "0".into() };
        format!("fmin(fmax({value}, ({from}){least}), ({from}){most}.0)")
    }

    fn operation(&mut self, ty: &str, depth: usize, varies: bool) -> String {
        let shallower = self.random.below(depth + 1);
        let (mut a, mut b) = (self.value(ty, depth, varies), self.value(ty, shallower, varies));
        if self.random.percent(30) {
            (a, b) = (b, a);
        }
        match self.random.below(10) {
            0 => format!("{} ? {a} : {b}", self.condition(0, varies)),
            _ if is_float(ty) => self.float_operation(ty, &a, &b, varies),
            _ => self.integer_operation(ty, &a, &b, varies),
        }
    }

    /// Only those whose results IEEE 754 fixes.
    fn float_operation(&mut self, ty: &str, a: &str, b: &str, varies: bool) -> String {
        match self.random.below(12) {
            0..6 => format!("{a} {} {b}", self.random.pick(&["+", "-", "*", "+ -", "/"])),
            6 => format!("{a} * {b} + {}", self.value(ty, 0, varies)),
            // Either zero may be the least, and the sum makes them one.
            7 => format!("{}({a}, {b}) + 0", self.random.pick(&["fmin", "fmax"])),
            8 => format!("fma({a}, {b}, {})", self.value(ty, 0, varies)),
            9 if self.random.percent(30) => format!("fmod({a}, {b})"),
            _ => {
                let name =
                    self.random.pick(&["sqrt", "fabs", "floor", "ceil", "trunc", "rint", "round", "-"]);
                format!("{name}({a})")
            }
        }
    }

    fn integer_operation(&mut self, ty: &str, a: &str, b: &str, varies: bool) -> String {
        let width = bits(ty).max(32);
        let arithmetic = self.random.pick(&["+", "-", "*"]);
        match self.random.below(13) {
            // Signed arithmetic that cannot overflow, as the optimizer may assume.
            0 | 1 if ty.starts_with('i') => {
                let lost = if bits(ty) < 32 {
                    0
                } else if arithmetic == "*" {
                    width / 2
                } else {
                    1
                };
                format!("({a} >> {lost}) {arithmetic} ({b} >> {lost})")
            }
            0..4 => format!("(u{width}){a} {arithmetic} {b}"),
            4 => format!("-(u{width}){a} + {}", self.condition(0, varies)),
            5 => {
                let operator = self.random.pick(&["/", "%"]);
                match self.random.below(3) {
                    0 => format!("{a} {operator} ({b} & ~3 | 2)"),
                    1 => format!("v_{ty} != 0 && v_{ty} != ({ty})-1 ? {a} {operator} v_{ty} : {b}")
                        .replace("v_", if varies { "v_" } else { "u_" }),
                    _ => format!(
                        "{a} {operator} ({ty}){}",
                        self.random.pick(&[2, 3, 7, 8, 10, 64, -4, -7, 1000003])
                    ),
                }
            }
            6 | 7 => {
                let count =
                    if self.random.percent(50) { b.into() } else { self.random.below(64).to_string() };
                let shifted = self.random.pick(&[format!("(u{width}){a} <<"), format!("{a} >>")]);
                format!("{shifted} ({count} & {})", width - 1)
            }
            8 | 9 => format!("{a} {} {b}", self.random.pick(&["&", "|", "^", "^", "& ~"])),
            10 => format!("{}({a}, {b})", self.random.pick(&["min", "max"])),
            11 => {
                let (name, from) = self.random.pick(&[
                    ("__mulhi", "i32"),
                    ("__umulhi", "u32"),
                    ("__mul64hi", "i64"),
                    ("__umul64hi", "u64"),
                ]);
                format!("{name}(({from}){a}, ({from}){b})")
            }
            _ if self.has.is_cuda_only && self.random.percent(40) => match self.random.below(4) {
                0 => format!("__funnelshift_l({a}, {b}, {})", self.index(varies)),
                _ => format!("{}({a})", self.random.pick(&["__ffs", "__ffsll", "__brev"])),
            },
            _ => {
                let counted =
                    self.random.pick(&["__popc((u32)", "__popcll((u64)", "__clz((i32)", "__clzll((i64)"]);
                format!("{counted}{a})")
            }
        }
    }
}
