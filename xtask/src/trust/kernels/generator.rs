//! Random kernels without races, whose threads part and meet in every way and compute with every type.

use crate::trust::random::Random;

const KERNELS: usize = 6;
const INTEGERS: [&str; 8] = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"];
const FLOATS: [&str; 2] = ["f32", "f64"];

struct Generator {
    random: Random,
    /// How many loops are around this point. Their counters are `k0`, `k1` and so on.
    loops: usize,
    /// Whether all threads of a block come here together.
    is_together: bool,
    has_barriers: bool,
    has_warp_functions: bool,
}

pub fn generate(seed: u64) -> String {
    let (mut text, mut main) = (String::from("#include \"seeded_kernels.h\"\n"), String::new());
    let mut random = Random(seed);
    for index in 0..KERNELS {
        let (has_barriers, has_warp_functions) = (random.percent(50), random.percent(25));
        let mut generator =
            Generator { random, loops: 0, is_together: true, has_barriers, has_warp_functions };
        let body: String = (0..4).map(|_| generator.statements(3)).collect();
        text += &format!("__global__ void kernel{index}(Data *d, int n) {{\nBEGIN\n{body}end:\nEND\n}}\n");
        main += &format!("run(kernel{index});\n");
        random = generator.random;
    }
    format!("{text}int main() {{\n{main}}}\n")
}

impl Generator {
    fn any_type(&mut self) -> &'static str {
        match self.random.below(10) {
            0..3 => "i32",
            3..6 => self.random.pick(&FLOATS),
            _ => self.random.pick(&INTEGERS),
        }
    }

    fn statements(&mut self, depth: usize) -> String {
        (0..=self.random.below(3)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn nested(&mut self, depth: usize, stays_together: bool) -> String {
        let before = self.is_together;
        self.is_together &= stays_together;
        let statements = self.statements(depth - 1);
        self.is_together = before;
        format!("{{\n{statements}}}")
    }

    fn statement(&mut self, depth: usize) -> String {
        let (ty, varies) = (self.any_type(), self.random.percent(60));
        let value = self.value(ty, 3, varies);
        match self.random.below(if depth == 0 { 12 } else { 21 }) {
            0 => format!("d->row_{ty}[id] += {value};"),
            1 => format!("d->column_{ty}[id][{} % 3] = {value};", self.value("u8", 1, varies)),
            2 => format!("local_{ty}[{} & 3] = {value};", self.index(varies)),
            3 => self.with_struct(varies),
            4 => {
                let (index, added) = (self.index(varies), self.value("u8", 1, true));
                let (function, array) = self.random.pick(&[
                    ("Add", "counts"),
                    ("Max", "most"),
                    ("Add", "sums"),
                    ("Inc", "turns"),
                ]);
                let added = if function == "Inc" { "1000".into() } else { added };
                format!("atomic{function}(&d->{array}[{index} & 15], {added});")
            }
            5 | 6 if self.loops > 0 => {
                let jump = self.random.pick(&["break", "continue"]);
                format!("if ({}) {jump};", self.condition(2, varies))
            }
            5 if self.random.percent(30) => {
                let jump = self.random.pick(&["return", "goto end"]);
                format!("if ({} % 7 == 3) {jump};", self.value("u32", 1, varies))
            }
            7 | 8 if self.has_barriers && self.is_together && self.loops == 0 => self.exchange(),
            7 if self.has_warp_functions => self.warp_function(),
            12..15 => {
                let (condition, then) = (self.condition(2, varies), self.nested(depth, false));
                let otherwise = if self.random.percent(50) { self.nested(depth, false) } else { "{}".into() };
                format!("if ({condition}) {then} else {otherwise}")
            }
            15..19 => self.repeated(depth, varies),
            19 => {
                let [a, b, c] = [(); 3].map(|()| self.nested(depth, false));
                let choice = self.value("u64", 1, varies);
                format!("switch ({choice} % 5) {{ case 0: {a} case 1: case 3: {b} break; default: {c} }}")
            }
            20 if self.has_barriers && self.is_together && self.loops == 0 => {
                let (body, exchange) = (self.nested(depth, true), self.exchange());
                format!("for (int turn = 0; turn < n - 3; turn++) {{ {body} {exchange} }}")
            }
            _ => format!("{}_{ty} = {value};", if varies { "v" } else { "u" }),
        }
    }

    fn with_struct(&mut self, varies: bool) -> String {
        let (ty, index) = (self.random.pick(&["float2", "float4", "double2"]), self.index(varies));
        let source = format!("{ty} s = (({ty} *)d->in_f64)[{index} / 2];");
        match self.random.below(5) {
            0 => format!("mixed = d->in_mixed[{index}];"),
            1 => format!("memset(&mixed, {}, sizeof mixed);", self.value("u8", 0, varies)),
            2 => format!("d->row_{ty}[id] = (({ty} *)d->in_i64)[{index} / 2];"),
            3 => format!("{{ {source} v_f64 += s.x - s.y; }}"),
            _ => format!("{{ {source} s.x = (i16)v_i32; d->row_{ty}[id] = s; }}"),
        }
    }

    fn repeated(&mut self, depth: usize, varies: bool) -> String {
        let (k, count) = (format!("k{}", self.loops), self.value("u8", 1, varies));
        let first = if varies && self.random.percent(50) { "rank" } else { "0" };
        self.loops += 1;
        let body = self.nested(depth, false);
        self.loops -= 1;
        let test = format!("{k} < {first} + count");
        let repeated = match self.random.percent(50) {
            true => format!("for (; {test}; {k}++) {body}"),
            false => format!("do {body} while (++{test});"),
        };
        format!("{{ int {k} = {first}, count = {count} % 5; {repeated} v_i32 += {k}; }}")
    }

    /// A thread that has ended leaves a zero.
    fn exchange(&mut self) -> String {
        let (given, from) = (self.value("u32", 2, true), self.index(true));
        match self.random.below(3) {
            0 => format!("u_i32 += __syncthreads_count({});", self.condition(1, true)),
            1 => format!(
                "total = 0; __syncthreads(); atomicAdd(&total, {given}); __syncthreads(); v_u32 ^= total; __syncthreads();"
            ),
            _ => format!(
                "exchange[{from} % size] = 0; __syncthreads(); exchange[rank] = {given}; __syncthreads();\n\
                 v_u32 += exchange[{from} % size]; __syncthreads();"
            ),
        }
    }

    fn warp_function(&mut self) -> String {
        match self.random.below(3) {
            0 => format!("v_u32 += __ballot_sync(__activemask(), {});", self.condition(1, true)),
            1 => format!("v_f64 = __shfl_xor_sync(~0u, v_f64, {});", self.random.below(32)),
            _ => format!("v_i32 += __shfl_sync(~0u, v_i32, {});", self.index(true)),
        }
    }

    /// Below the size of the tables.
    fn index(&mut self, varies: bool) -> String {
        let counter =
            self.loops.checked_sub(1).map_or("n".into(), |it| format!("k{}", self.random.below(it + 1)));
        if !varies {
            return self.random.pick(&[counter, "(u8)u_i32".into(), "blockIdx.x".into()]);
        }
        let index = match self.random.below(14) {
            0 => format!("id + {counter}"),
            1 => format!("3 * id + {counter}"),
            2 => "TABLE - 1 - id".into(),
            3 => format!("rank * n + (threadIdx.y ^ {counter})"),
            4 => "min(max(id - n, 0), 100)".into(),
            5 => "id % (n + 14)".into(),
            6 => format!(
                "(rank {})",
                self.random.pick(&["/ 16", "% 16", ">> 3", "& 31", "^ 8", "% 24", "& ~7"])
            ),
            7 => "(size_t)id * 2 + n".into(),
            // These two wrap in the middle of a group.
            8 => "(i64)(u32)(id - n) % 1000".into(),
            9 => "((i64)(i32)(id + n + 0x7ffffff0u) & 511)".into(),
            10 | 11 => format!("(u8){}", self.value("i32", 1, true)),
            _ => "id".into(),
        };
        format!("({index})")
    }

    fn condition(&mut self, depth: usize, varies: bool) -> String {
        let (ty, order) = (self.any_type(), self.random.pick(&["<", "<=", ">", ">=", "==", "!="]));
        match self.random.below(if depth == 0 { 3 } else { 5 }) {
            0 => format!("({} {order} {})", self.index(varies), self.random.below(70)),
            1 | 2 => format!("({} {order} {})", self.value(ty, depth, varies), self.value(ty, 0, varies)),
            _ => {
                let (left, other_varies) =
                    (self.condition(depth - 1, varies), varies && self.random.percent(50));
                format!(
                    "({left} {} {})",
                    self.random.pick(&["&&", "||", "!="]),
                    self.condition(depth - 1, other_varies)
                )
            }
        }
    }

    fn value(&mut self, ty: &str, depth: usize, varies: bool) -> String {
        let varies = varies && self.random.percent(85);
        let value = if depth == 0 { self.leaf(ty, varies) } else { self.operation(ty, depth - 1, varies) };
        format!("({ty})({value})")
    }

    fn leaf(&mut self, ty: &str, varies: bool) -> String {
        match self.random.below(10) {
            0 => self.random.pick(&["0", "1", "-1", "2", "7", "16", "100"]).into(),
            1 => self.index(varies),
            2 | 3 => format!("d->in_{ty}[{}]", self.index(varies)),
            4 if varies => format!("local_{ty}[{} & 3]", self.index(true)),
            5 if varies => format!("(id < n ? 0 : d->in_{ty}[(u32)(id - n)])"),
            6 if varies => format!("({} ? d->in_{ty} : d->row_{ty})[id]", self.condition(0, true)),
            _ => format!("{}_{ty}", if varies { "v" } else { "u" }),
        }
    }

    fn operation(&mut self, ty: &str, depth: usize, varies: bool) -> String {
        let shallower = self.random.below(depth + 1);
        let (a, b) = (self.value(ty, depth, varies), self.value(ty, shallower, varies));
        let bits = if ty.ends_with("64") { 64 } else { 32 };
        match (self.random.below(12), ty.starts_with('f')) {
            (0 | 1, _) => {
                let from = self.any_type();
                self.value(from, depth, varies)
            }
            (2, _) => format!("{} ? {a} : {b}", self.condition(0, varies)),
            (3, _) => format!("-{a} + {}", self.condition(0, varies)),
            (4..7, _) => format!("{a} {} {b}", self.random.pick(&["+", "-", "*"])),
            (7, true) => format!("{a} / {b}"),
            (8, true) => format!("{}({a}, {b})", self.random.pick(&["fmin", "fmax", "fmod"])),
            (9, true) => format!("fma({a}, {b}, {a})"),
            (_, true) => {
                format!(
                    "{}({a})",
                    self.random.pick(&["sqrt", "fabs", "floor", "ceil", "trunc", "rint", "round"])
                )
            }
            (7, _) => {
                let divisor =
                    self.random.pick(&[format!("({ty})({b} >> 1 << 2 | 2)"), "8".into(), "10".into()]);
                format!("{a} {} {divisor}", self.random.pick(&["/", "%"]))
            }
            (8, _) => {
                let count = if self.random.percent(50) { b } else { self.random.below(64).to_string() };
                format!("{a} {} ({count} & {})", self.random.pick(&["<<", ">>"]), bits - 1)
            }
            (9, _) => format!("~{a} {} {b}", self.random.pick(&["&", "|", "^"])),
            (10, _) => format!(
                "{}({a}, {b})",
                self.random.pick(&["min", "max", "__mulhi", "__umulhi", "__umul64hi"])
            ),
            _ => {
                let names = [
                    "__popc",
                    "__popcll",
                    "__clz",
                    "__clzll",
                    "__ffs",
                    "__ffsll",
                    "__brev",
                    "__float2int_rn",
                ];
                format!("{}({a})", self.random.pick(&names))
            }
        }
    }
}
