//! The choice of a statement, and those that concern one thread alone.

use super::expressions::is_float;
use super::{Company, Generator};

impl Generator {
    /// `depth` is how many more may be nested in it.
    pub(super) fn statement(&mut self, depth: usize) -> String {
        self.budget = self.budget.saturating_sub(1);
        let (varies, nests) = (self.random.percent(65), depth > 0 && self.budget > 0);
        let chosen = match self.random.below(30) {
            0..3 if nests => Some(self.branch(depth, varies)),
            3..8 if nests => self.repetition(depth, varies),
            8 if nests => Some(self.switch(depth, varies)),
            9 | 10 => self.jump(varies),
            11..14 => self.with_block(),
            14..18 => self.with_warp(),
            18 | 19 => Some(self.atomic()),
            20..23 => self.call(),
            23 | 24 => Some(self.with_aggregate(varies)),
            25 => Some(self.with_address(varies)),
            26..28 if !self.has.is_cuda_only => Some(self.with_vectors()),
            26 => Some(self.walk(varies)),
            _ => None,
        };
        chosen.unwrap_or_else(|| self.assignment(varies))
    }

    fn assignment(&mut self, varies: bool) -> String {
        let (ty, depth) = (self.any_type(), self.random.below(3));
        let value = self.value(ty, depth, varies);
        let place = match self.random.below(5) {
            0..3 if !varies && self.company == Company::Block => format!("u_{ty}"),
            0..3 => format!("v_{ty}"),
            _ => self.place(ty),
        };
        // Most keep something of the old value, so that few results are lost.
        let operators: &[_] = match ty {
            _ if is_float(ty) => &["=", "+=", "-="],
            "i32" | "i64" => &["=", "^=", "^="],
            _ => &["=", "+=", "^=", "-="],
        };
        format!("{place} {} {value};", self.random.pick(operators))
    }

    fn with_address(&mut self, varies: bool) -> String {
        match self.random.below(5) {
            0 => format!("p = {};", self.own_array("u32")),
            1 => {
                let [a, b] = [(); 2].map(|()| self.own_array("u32"));
                format!("p = {} ? (u32 *){a} : (u32 *){b};", self.condition(0, varies))
            }
            2 => "if (x < 400) x += size;".into(),
            3 => format!("x = {} + n;", self.random.pick(&["id", "2 * id", "rank", "tx", "0"])),
            _ => format!("x = {} / 2;", self.index(varies)),
        }
    }

    /// A loop whose counter is a pointer.
    fn walk(&mut self, varies: bool) -> String {
        let (start, count) = (self.index(varies), self.small_index(varies));
        let (array, step) =
            (self.own_array("u32"), self.random.pick(&["*at += v_u32", "v_u32 = v_u32 * 3 + *at"]));
        match self.random.below(3) {
            0 => format!("for (u32 *at = {array}, *stop = at + ({count}); at != stop; at++) {step};"),
            1 => format!("for (u32 *first = {array}, *at = first + ({count}); at > first; at--) {step};"),
            _ => format!(
                "for (const u32 *at = in->table_u32 + {start} / 2, *stop = at + 3 * ({count}); at < stop; at += 3)\n\
                 {array}[1] += *at;"
            ),
        }
    }

    fn with_aggregate(&mut self, varies: bool) -> String {
        let (index, ty) = (self.index(varies), self.any_type());
        match self.random.below(8) {
            0 => format!("mixed = in->table_Mixed[{index}];"),
            1 => format!("{}->row_Quad[id] = in->table_Quad[{index}];", self.output()),
            2 => format!(
                "{{ Quad q = in->table_Quad[{index}]; v_i32 ^= q.x & q.w; q.y = v_i32; out->row_Quad[id] = q; }}"
            ),
            3 if self.has.is_cuda_only => {
                let (array, size) = (self.own_array("u32"), self.random.pick(&[3, 4, 8, 12, 16, 29, 32]));
                match self.random.below(3) {
                    0 => format!("__builtin_memset({array}, {}, {size});", self.value("u32", 0, varies)),
                    1 => format!("__builtin_memcpy({array}, in->table_u8 + {index} / 2, {size});"),
                    _ => format!("__builtin_memcpy({array}, in->table_u32 + {index} / 2, {index} % 33);"),
                }
            }
            // Neighbouring accesses, which may become one.
            _ => {
                let (to, from, first) =
                    (self.own_array(ty), self.own_array(ty), self.random.pick(&[0, 0, 1, 2, 4]));
                let from = self.random.pick(&[from, format!("(in->table_{ty} + 4 * id)")]);
                let shift = self.random.pick(&[0, 0, 1, 7]);
                let copy = |at: usize| format!("{to}[{at}] = {from}[{}];", (at + shift) % 8);
                format!("{{ {} }}", (first..first + self.random.pick(&[2, 4])).map(copy).collect::<String>())
            }
        }
    }

    fn call(&mut self) -> Option<String> {
        let fits = |company: &Company| match company {
            Company::Block => self.company == Company::Block,
            Company::Warp(_) => self.company != Company::Alone,
            Company::Alone => true,
        };
        let callable: Vec<_> = self.functions.iter().filter(|it| fits(&it.company)).collect();
        if callable.is_empty() || self.counters.len() > 1 {
            return None;
        }
        let [function, other] = [(); 2].map(|()| self.random.pick(&callable));
        let (mut callee, result, other_name) = (function.name.clone(), function.result, other.name.clone());
        let may_choose =
            result == other.result && [function, other].iter().all(|it| it.company == Company::Alone);
        // No other name in a callee reaches its caller's local array.
        let array = if function.is_restrict || other.is_restrict { "local_u32" } else { "p" };
        let array = if self.has.restrict { "local_u32" } else { array };
        if may_choose && self.has.oddities && self.has.is_cuda_only {
            callee = format!("({} ? {callee} : {other_name})", self.condition(0, true));
        }
        let (mask, value) = (self.mask().unwrap_or("0".into()), self.value("u32", 1, true));
        self.budget = self.budget.saturating_sub(2);
        Some(format!(
            "v_{result} = {callee}(in, out, alias, s, tile, n, {mask}, n - 3, {array}, {value}, mixed);"
        ))
    }
}
