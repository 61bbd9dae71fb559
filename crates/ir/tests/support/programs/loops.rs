//! Seeded random nests of counted loops over arrays, for the passes that unroll, rotate and move loads.

use kernc_ir::text::{Module, parse};

use super::Writer;

pub const ARRAY_BYTES: u64 = 1024;

/// A kernel that takes two arrays that may overlap, a `restrict` one, and a number up to 12.
pub fn nest(seed: u64) -> Module {
    let mut writer = Writer::new(seed, None);
    writer.line("function @f(ptr, ptr, ptr, i32) -> void external kernel {".into());
    (0..5).for_each(|slot| writer.line(format!("${slot} = slot 64 align 16")));
    writer.line("entry(%a: ptr, %b: ptr, %only: ptr no_alias, %n: i32):".into());
    (0..5).for_each(|slot| writer.line(format!("%s{slot}: ptr.private = slot_address ${slot}")));
    writer.line("store align 4 %s3, %n\nfill align 16 %s4, 1:i8, 64:i64\n%local: ptr = spacecast %s4".into());
    (0..3).for_each(|_| writer.counted_loop(0));
    writer.line("copy align 4 %a, %s3, 4:i64\ncopy align 16 %b, %s4, 64:i64\nreturn\n}".into());
    parse(&writer.text).unwrap()
}

/// Slots 0 to 2 count the loops by depth, from 0 to 12. Slot 3 is a checksum, and 4 an array.
impl Writer {
    fn read_slot(&mut self, slot: u64) -> String {
        self.value("i32", format!("load align 4 %s{slot}"))
    }

    fn mix_in(&mut self, value: String) -> String {
        let old = self.read_slot(3);
        let scaled = self.value("i32", format!("mul {old}, 31:i32"));
        let sum = self.value("i32", format!("add {scaled}, {value}"));
        self.line(format!("store align 4 %s3, {sum}"));
        sum
    }

    /// The address of an element of `size` bytes.
    fn indexed(&mut self, depth: u64, size: u64) -> String {
        let mut index = format!("{}:i32", self.below(3));
        for _ in 0..self.below(3) {
            let slot = self.below(depth);
            let (counter, scale) = (self.read_slot(slot), self.pick(&[1, 1, 2]));
            let term = self.value("i32", format!("mul no_signed_wrap {counter}, {scale}:i32"));
            index = self.value("i32", format!("add no_signed_wrap {index}, {term}"));
        }
        let array = self.pick(&["%a", "%a", "%b", "%only", "%local"]);
        if array == "%local" {
            index = self.value("i32", format!("and {index}, {}:i32", 64 / size - 1));
        } else if self.below(4) == 0 {
            // These wrap, so no constant may leave them.
            let wrapped = self.value("i32", format!("xor {index}, {}:i32", i32::MIN));
            index = self.value("i32", format!("add {wrapped}, {}:i32", i32::MIN + 1));
        }
        let extend = self.pick(&["sext", "sext", "zext"]);
        let wide = self.value("i64", format!("{extend} {index}"));
        let bytes = self.value("i64", format!("mul {wide}, {size}:i64"));
        self.value("ptr", format!("ptradd {array}, {bytes}"))
    }

    fn transfer(&mut self, address: &str, align: u64, (loads, stores): (bool, bool)) {
        let value =
            if loads { self.value("i32", format!("load align {align} {address}")) } else { "7:i32".into() };
        let sum = self.mix_in(value);
        if stores {
            self.line(format!("store align {align} {address}, {sum}"));
        }
    }

    fn loop_statement(&mut self, depth: u64, exit: &str) {
        let kinds = self.pick(&[(true, false), (true, false), (false, true), (true, true)]);
        match self.below(12) {
            0..=2 if depth < 3 => self.counted_loop(depth),
            3 => {
                let ([then, next], sum) = ([(); 2].map(|()| self.label()), self.read_slot(3));
                let is_low = self.value("bool", format!("slt {sum}, -1000000000:i32"));
                self.line(format!("branch {is_low}, {then}, {next}\n{then}:"));
                self.loop_statement(depth, exit);
                let onward = self.pick(&[&next, exit]);
                self.line(format!("jump {onward}\n{next}:"));
            }
            4 | 5 => {
                let start = self.indexed(depth, 16);
                for offset in self.pick(&[&[0u64, 4, 8, 12][..], &[12, 0, 8, 4], &[0, 8, 4], &[8, 12, 8]]) {
                    let address = self.value("ptr", format!("ptradd {start}, {offset}:i64"));
                    self.transfer(&address, 1 << (offset | 16).trailing_zeros(), kinds);
                    if self.below(6) == 0 {
                        let other = self.indexed(depth, 4);
                        self.transfer(&other, 4, (true, true));
                    }
                }
            }
            6 => {
                let [first, second] = [(); 2].map(|()| self.indexed(depth, 4));
                let [x, y] = [&first, &second].map(|it| self.value("i32", format!("load align 4 {it}")));
                let is_less = self.value("bool", format!("slt {x}, {y}"));
                let least = self.value("ptr", format!("select {is_less}, {first}, {second}"));
                self.transfer(&least, 4, kinds);
            }
            _ => {
                let address = self.indexed(depth, 4);
                self.transfer(&address, 4, kinds);
            }
        }
    }

    fn counted_loop(&mut self, depth: u64) {
        let [head, body, exit] = [(); 3].map(|()| self.label());
        let far = match self.below(5) {
            0 if depth > 0 => self.read_slot(depth - 1),
            0..=2 => "%n".into(),
            _ => format!("{}:i32", self.below(7)),
        };
        let (near, stride) = (format!("{}:i32", self.below(3)), self.pick(&[1, 1, 2, 3]));
        let rises = self.below(3) > 0;
        let (start, step) = if rises { (&near, stride) } else { (&far, -stride) };
        let hint = self.pick(&["", "", "", " unroll", " unroll 1", " unroll 3"]);
        self.line(format!("store align 4 %s{depth}, {start}\njump {head}\n{head}{hint}:"));
        let counter = self.read_slot(depth);
        let (low, high) = if rises { (&counter, &far) } else { (&near, &counter) };
        let sign = if rises { self.pick(&["s", "u"]) } else { "s" };
        let order = self.pick(&["lt", "le"]);
        let line = if self.below(3) > 0 {
            format!("branch {}, {body}, {exit}", self.value("bool", format!("{sign}{order} {low}, {high}")))
        } else {
            format!("branch {}, {exit}, {body}", self.value("bool", format!("{sign}{order} {high}, {low}")))
        };
        self.line(format!("{line}\n{body}:"));
        (0..=self.below(3)).for_each(|_| self.loop_statement(depth + 1, &exit));
        let next = self.value("i32", format!("add no_signed_wrap {counter}, {step}:i32"));
        self.line(format!("store align 4 %s{depth}, {next}\njump {head}\n{exit}:"));
        self.mix_in(counter);
    }
}
