//! Seeded random programs, in the naive form that a front end gives: everything lives in slots.
//!
//! Each module's last function takes a buffer of [`BUFFER_BYTES`] and an `i32`. All of them end, and
//! none reads a slot before writing it.

pub mod loops;

use std::fmt::Write;

use kernc_ir::text::{Module, parse};

/// Four bytes for each of 64 threads.
pub const BUFFER_BYTES: u64 = 256;
const RECORDS: u64 = 4;

/// Two helpers, and a function that may call them.
pub fn host(seed: u64) -> Module {
    let mut writer = Writer::new(seed, None);
    (0..3).for_each(|index| writer.function(index, ""));
    parse(&writer.text).unwrap()
}

/// A kernel with plain or counting barriers. With `together`, its branches around barriers are uniform.
pub fn kernel(seed: u64, counts: bool, together: bool) -> Module {
    let mut writer = Writer::new(seed, Some(Barriers { counts, together }));
    writer.text += "global @tile internal local size 256 align 4\n";
    writer.function(0, "kernel");
    parse(&writer.text).unwrap()
}

#[derive(Clone, Copy)]
struct Barriers {
    counts: bool,
    together: bool,
}

struct Writer {
    state: u64,
    text: String,
    names: u32,
    barriers: Option<Barriers>,
    callees: u64,
    /// The labels for `continue` and `break` of the loops around.
    loops: Vec<[String; 2]>,
    /// Whether only some threads are here, and they must not wait or leave.
    apart: bool,
}

impl Writer {
    fn new(seed: u64, barriers: Option<Barriers>) -> Self {
        Self {
            state: seed,
            text: String::new(),
            names: 0,
            barriers,
            callees: 0,
            loops: Vec::new(),
            apart: false,
        }
    }

    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn label(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn value(&mut self, ty: &str, op: String) -> String {
        let name = format!("%{}", self.label());
        self.line(format!("{name}: {ty} = {op}"));
        name
    }

    /// Slots 0 to 3 are records of 16 bytes, 4 is a pointer, 5 is uniform, and the rest count loops.
    fn function(&mut self, index: u64, flags: &str) {
        self.callees = index;
        self.line(format!("function @f{index}(ptr, i32) -> void external {flags} {{"));
        (0..12).for_each(|slot| self.line(format!("${slot} = slot 16 align 8")));
        self.line("entry(%buffer: ptr, %n: i32):".into());
        (0..12).for_each(|slot| self.line(format!("%s{slot}: ptr.private = slot_address ${slot}")));
        (0..RECORDS).for_each(|slot| self.line(format!("fill align 8 %s{slot}, {slot}:i8, 16:i64")));
        self.line("store align 8 %s4, %buffer\nstore align 4 %s5, %n".into());
        self.statements(4);
        for _ in 0..4 {
            self.output();
        }
        self.line("return\n}".into());
    }

    fn field(&mut self, size: u64) -> String {
        let (slot, offset) = (self.below(RECORDS), self.below(16 / size) * size);
        let base = self.value("ptr", format!("spacecast %s{slot}"));
        self.value("ptr", format!("ptradd {base}, {offset}:i64"))
    }

    fn element(&mut self, ty: &str, base: &str) -> String {
        let index = self.expression(1);
        let index = self.value("i32", format!("and {index}, 252:i32"));
        let offset = self.value("i64", format!("zext {index}"));
        self.value(ty, format!("ptradd {base}, {offset}"))
    }

    fn address(&mut self) -> String {
        match self.below(12) {
            0 => self.value("ptr", "load align 8 %s4".into()),
            1 => self.element("ptr", "%buffer"),
            2 | 3 if self.barriers.is_some() => {
                let source = self.pick(&["address @tile", "dynamic_shared"]);
                let shared = self.value("ptr.local", source.into());
                let generic = self.value("ptr", format!("spacecast {shared}"));
                self.element("ptr", &generic)
            }
            _ => self.field(4),
        }
    }

    fn query(&mut self, items: &[&str]) -> String {
        let (item, dimension) = (self.pick(items), self.below(3));
        let wide = self.value("i64", format!("{item} {dimension}"));
        self.value("i32", format!("trunc {wide}"))
    }

    fn uniform(&mut self) -> String {
        match self.below(3) {
            0 if self.barriers.is_some() => self.query(&["local_size", "group_id", "group_count"]),
            _ => self.value("i32", "load align 4 %s5".into()),
        }
    }

    fn expression(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 5 } else { 13 }) {
            0 => format!("{}:i32", self.pick(&[0, 0, 1, 1, 2, 8, -1, 255, i32::MIN])),
            1 => self.uniform(),
            2 if self.barriers.is_some() => self.query(&["local_id"]),
            2..=4 => {
                let field = self.field(4);
                self.value("i32", format!("load align 4 {field}"))
            }
            5 => {
                let address = self.address();
                self.value("i32", format!("load align 4 {address}"))
            }
            6 => {
                let (a, op) =
                    (self.expression(depth - 1), self.pick(&["sdiv", "udiv", "srem", "urem", "shl", "ashr"]));
                let b = self.pick(&[1, 2, 3, 16]);
                self.value("i32", format!("{op} {a}, {b}:i32"))
            }
            7 => {
                let (condition, extend) = (self.condition(depth - 1), self.pick(&["zext", "zext", "sext"]));
                self.value("i32", format!("{extend} {condition}"))
            }
            8 => {
                let (a, narrow, extend) =
                    (self.expression(depth - 1), self.pick(&["i8", "i16"]), self.pick(&["zext", "sext"]));
                let narrow = self.value(narrow, format!("trunc {a}"));
                self.value("i32", format!("{extend} {narrow}"))
            }
            9 => {
                let (first, [second, join, result]) =
                    (self.condition(depth - 1), [(); 3].map(|()| self.label()));
                let line = match self.below(2) {
                    0 => format!("branch {first}, {second}, {join}(0:i32)\n{second}:"),
                    _ => format!("branch {first}, {join}(1:i32), {second}\n{second}:"),
                };
                self.line(line);
                let second = self.condition(depth - 1);
                let second = self.value("i32", format!("zext {second}"));
                self.line(format!("jump {join}({second})\n{join}(%{result}: i32):"));
                format!("%{result}")
            }
            _ => {
                let (a, b) = (self.expression(depth - 1), self.expression(depth - 1));
                let op = self.pick(&["add", "add", "sub", "mul", "and", "or", "xor"]);
                self.value("i32", format!("{op} {a}, {b}"))
            }
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let a = self.expression(depth);
        let b = if self.below(2) == 0 { "0:i32".into() } else { self.expression(depth) };
        let predicate = self.pick(&["eq", "ne", "ne", "slt", "sle", "ult", "ule"]);
        let holds = self.value("bool", format!("{predicate} {a}, {b}"));
        if self.below(4) == 0 { self.value("bool", format!("not {holds}")) } else { holds }
    }

    fn output(&mut self) {
        let (value, address) = (self.expression(2), self.element("ptr", "%buffer"));
        let old = self.value("i32", format!("load align 4 {address}"));
        let mixed = self.value("i32", format!("mul {old}, 31:i32"));
        let sum = self.value("i32", format!("add {mixed}, {value}"));
        self.line(format!("store align 4 {address}, {sum}"));
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..=self.below(4) + u64::from(depth / 2) {
            self.statement(depth);
        }
    }

    /// Writes a construct that picks its path by a number below four.
    fn choice(&mut self, write: impl FnOnce(&mut Self, String)) {
        let was_apart = self.apart;
        let number = if self.below(2) == 0 {
            self.uniform()
        } else {
            self.apart = self.barriers.is_some_and(|it| it.together);
            self.expression(2)
        };
        let number = self.value("i32", format!("and {number}, 3:i32"));
        write(self, number);
        self.apart = was_apart;
    }

    fn statement(&mut self, depth: u32) {
        match self.below(if depth == 0 { 12 } else { 17 }) {
            0..=2 => {
                let (value, address) = (self.expression(3), self.address());
                self.line(format!("store align 4 {address}, {value}"));
            }
            3 | 4 => self.output(),
            5 => self.reshape_memory(),
            6 if !self.apart => {
                let uniform = self.uniform();
                let next = self.value("i32", format!("add {uniform}, 5:i32"));
                self.line(format!("store align 4 %s5, {next}"));
            }
            7 if self.callees > 0 => {
                let (callee, argument) = (self.below(self.callees), self.expression(1));
                self.line(format!("call @f{callee}(ptr, i32) -> void %buffer, {argument}"));
            }
            7..=10 if !self.apart && self.barriers.is_some_and(|it| it.counts) => {
                let (vote, field) = (self.condition(1), self.field(4));
                let count = self.value("i32", format!("barrier_count {vote}"));
                self.line(format!("store align 4 {field}, {count}"));
            }
            7..=10 if !self.apart && self.barriers.is_some() => self.line("barrier local global".into()),
            11 => self.choice(|this, number| {
                if !this.apart {
                    let [leave, stay] = [(); 2].map(|()| this.label());
                    let which = this.below(3) as usize;
                    let exit = this.loops.last().and_then(|labels| labels.get(which));
                    let exit = exit.map_or("return".into(), |label| format!("jump {label}"));
                    this.line(format!(
                        "switch {number}, 2: {leave}, default: {stay}\n{leave}:\n{exit}\n{stay}:"
                    ));
                }
            }),
            12..=14 => self.choice(|this, number| {
                let [then, otherwise, join] = [(); 3].map(|()| this.label());
                let holds = this.value("bool", format!("ult {number}, 2:i32"));
                this.line(format!("branch {holds}, {then}, {otherwise}\n{then}:"));
                this.statements(depth - 1);
                let next = this.pick(&[&join, &join, &join, &otherwise]);
                this.line(format!("jump {next}\n{otherwise}:"));
                if this.below(2) == 0 {
                    this.statements(depth - 1);
                }
                this.line(format!("jump {join}\n{join}:"));
            }),
            15 | 16 => self.choice(|this, limit| {
                let ([head, body, exit], counter) = ([(); 3].map(|()| this.label()), 6 + depth);
                this.line(format!("store align 4 %s{counter}, 0:i32\njump {head}\n{head}:"));
                let count = this.value("i32", format!("load align 4 %s{counter}"));
                let next = this.value("i32", format!("add {count}, 1:i32"));
                let more = this.value("bool", format!("slt {count}, {limit}"));
                this.line(format!(
                    "store align 4 %s{counter}, {next}\nbranch {more}, {body}, {exit}\n{body}:"
                ));
                this.loops.push([head.clone(), exit.clone()]);
                this.statements(depth - 1);
                this.loops.pop();
                this.line(format!("jump {head}\n{exit}:"));
            }),
            _ => {}
        }
    }

    /// Copies, fills, puns, or points at a record.
    fn reshape_memory(&mut self) {
        let (ty, size) = self.pick(&[("i8", 1), ("i16", 2), ("f32", 4), ("i64", 8), ("f64", 8)]);
        let (to, from, byte) = (self.field(size), self.field(size), self.below(3));
        let line = match self.below(6) {
            0 => format!("copy align {size} {to}, {from}, {size}:i64"),
            1 => format!("copy align 8 %s{}, %s{}, 16:i64", self.below(RECORDS), self.below(RECORDS)),
            2 => format!("copy align 4 %s{}, %buffer, 12:i64", self.below(RECORDS)),
            3 => format!("fill align {size} {to}, {byte}:i8, {size}:i64"),
            4 => format!("store align 8 %s4, {}", self.address()),
            _ => format!("store align {size} {to}, {}", self.value(ty, format!("load align {size} {from}"))),
        };
        self.line(line);
    }
}
