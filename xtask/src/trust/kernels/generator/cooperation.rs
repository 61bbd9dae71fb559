//! Barriers, warp functions and atomics, used so that no result depends on the order of the threads.

use super::{Company, Generator};

impl Generator {
    /// The lanes that can meet here.
    pub(super) fn mask(&self) -> Option<String> {
        match &self.company {
            _ if !self.has.warp_functions => None,
            Company::Block => Some("~0u".into()),
            Company::Warp(mask) => Some(mask.clone()),
            Company::Alone => None,
        }
    }

    /// Any expression may read `tile` and `board`, so they are written only here, between barriers.
    pub(super) fn with_block(&mut self) -> Option<String> {
        if !self.has.barriers || self.company != Company::Block {
            return None;
        }
        let board = self.random.pick(&["tile", "tile", "(out->board + BLOCK * size)"]);
        let (value, from) = (self.value("u32", 1, true), self.index(true));
        let write = match self.random.below(9) {
            0 => return Some("__syncthreads();".into()),
            1 if self.has.is_cuda_only => {
                let kind = self.random.pick(&["count", "count", "and", "or"]);
                return Some(format!("u_u32 += __syncthreads_{kind}({});", self.condition(1, true)));
            }
            2 => format!(
                "for (int half_size = size / 2; half_size > 0; half_size /= 2) {{\n\
                 if (rank < half_size) {board}[rank] += {board}[rank + half_size] + given;\n__syncthreads();\n}}"
            ),
            3 => format!("if (rank == {}) {board}[n] = given;", self.random.pick(&["0", "n", "size - 1"])),
            4 => format!("atomicAdd(&{board}[target & 3], given);"),
            _ => format!(
                "{board}[{}] = given;",
                self.random.pick(&["rank", "size - 1 - rank", "(rank + n) % size"])
            ),
        };
        Some(format!(
            "{{ u32 given = {value}, target = {from}; __syncthreads();\n{write}\n\
             __syncthreads(); v_u32 += {board}[target % size]; }}"
        ))
    }

    pub(super) fn with_warp(&mut self) -> Option<String> {
        let (word, holds) = (self.value("u32", 1, true), self.condition(1, true));
        let Some(mask) = self.mask() else {
            // Which lanes are active is open, but each thread is counted once.
            let count = "{ u32 active = __activemask();\n\
                if (lane == __ffs(active) - 1) atomicAdd(&out->totals.add[0], (u32)__popc(active)); }";
            return (self.has.warp_functions && self.random.percent(10)).then(|| count.into());
        };
        let present = match self.has.exits {
            true => format!("__ballot_sync({mask}, 1)"),
            false if self.has.whole_warps => mask.clone(),
            false => format!("{mask} & lanes"),
        };
        Some(match self.random.below(10) {
            0 | 1 => {
                format!("v_u32 += __{}_sync({mask}, {holds});", self.random.pick(&["ballot", "any", "all"]))
            }
            2 => match self.random.pick(&["add", "xor", "max", "min", "match"]) {
                "match" => format!("v_u32 += __match_any_sync({mask}, {word} & 3);"),
                "min" => format!("v_i32 ^= __reduce_min_sync({mask}, (i32){word});"),
                operation => format!("v_u32 += __reduce_{operation}_sync({mask}, {word});"),
            },
            3 if self.has.barriers => format!(
                "{{ u32 present = {present}, from = {} & 31; s->posts[rank] = {word}; __syncwarp({mask});\n\
                 if (present >> from & 1) v_u32 += s->posts[rank - lane + from]; __syncwarp({mask}); }}",
                self.index(true)
            ),
            _ => self.shuffle(&mask, &present),
        })
    }

    /// What it gives from a lane that is not `present` is undefined, and so is not used.
    fn shuffle(&mut self, mask: &str, present: &str) -> String {
        let (ty, width) = (self.any_type(), self.random.pick(&[32, 32, 32, 16, 8, 2]));
        let distance = match self.random.below(3) {
            0 => format!("{} % {width}", self.index(true)),
            _ => self.random.below(width).to_string(),
        };
        let (kind, source) = self.random.pick(&[
            ("", format!("(lane & -{width}) + by")),
            ("_up", format!("lane % {width} < by ? lane : lane - by")),
            ("_down", format!("lane % {width} + by < {width} ? lane + by : lane")),
            ("_xor", "lane ^ by".into()),
        ]);
        format!(
            "{{ u32 present = {present}; int by = {distance}; {ty} got = __shfl{kind}_sync({mask}, {}, by, {width});\n\
             if (present >> ({source}) & 1) v_{ty} = got; }}",
            self.value(ty, 1, true)
        )
    }

    pub(super) fn atomic(&mut self) -> String {
        let (word, varies) = (self.value("u32", 1, true), self.random.percent(60));
        let (index, is_shared) = (self.index(varies), self.has.barriers && self.random.percent(50));
        let totals = if is_shared { "s->totals" } else { "out->totals" };
        let total = |name: &str| format!("&{totals}.{name}[{index} & 3]");
        match self.random.below(if self.has.is_cuda_only { 11 } else { 8 }) {
            // No other thread has a say in what these give.
            0 | 1 => {
                let own = if is_shared { "s->own[rank]" } else { "out->own_u32[id]" };
                let place = format!("&{own}[{}]", self.small_index(varies));
                match self.random.pick(&["Add", "Sub", "Min", "Max", "And", "Or", "Xor", "Exch", "CAS"]) {
                    "CAS" => {
                        format!("v_u32 += atomicCAS({place}, {own}[{}], {word});", self.small_index(false))
                    }
                    operation => format!("{{ u32 old = atomic{operation}({place}, {word}); v_u32 += old; }}"),
                }
            }
            2 => format!(
                "{{ u32 ticket = atomicAdd({}, 1u); atomicAdd(&{totals}.add[0], ticket * ticket); }}",
                total("tickets")
            ),
            3 => format!(
                "{{ u32 added = {word}, guess, found = 0; int at = {index} & 3;\n\
                 do guess = found, found = atomicCAS(&{totals}.swapped[at], guess, guess + added); while (found != guess); }}"
            ),
            4..8 => {
                let (operation, name, ty) = self.random.pick(&[
                    ("Add", "add", "u32"),
                    ("Sub", "add", "u32"),
                    ("Min", "least", "i32"),
                    ("Max", "most", "u32"),
                    ("Xor", "flipped", "u32"),
                    ("Or", "set", "u32"),
                    ("Add", "wide", "u64"),
                    ("Max", "widest", "i64"),
                ]);
                let scale = if ty.ends_with("64") { " * 65537" } else { "" };
                format!("atomic{operation}({}, ({ty})(i32){word}{scale});", total(name))
            }
            8 if self.has.oddities => format!(
                "{{ u32 added = {word}; int at = {index} & 3; while (atomicCAS(&{totals}.locks[at], 0u, 1u)) {{}}\n\
                 __threadfence(); *(volatile u32 *)&{totals}.guarded[at] += added;\n\
                 __threadfence(); atomicExch(&{totals}.locks[at], 0u); }}"
            ),
            8 => format!("atomicInc({}, 1000u);", total("turns")),
            // These sums are exact.
            9 => format!("atomicAdd({}, (f32)({word} & 7));", total("sum")),
            _ => format!("atomicAdd({}, (f64)(u16){word});", total("long_sum")),
        }
    }
}
