//! Branches, loops and jumps, and which threads stay together in them.

use super::{Company, Counter, Generator};

const MAX_NESTED_LOOPS: usize = 3;

impl Generator {
    fn nested(&mut self, depth: usize, company: Company) -> String {
        let before = std::mem::replace(&mut self.company, company);
        let statements: String =
            (0..=self.random.below(3)).map(|_| self.statement(depth - 1) + "\n").collect();
        self.company = before;
        format!("{{\n{statements}}}")
    }

    /// Who is left after a choice that takes no vote.
    fn company_after(&self, varies: bool) -> Company {
        if varies { Company::Alone } else { self.company.clone() }
    }

    /// The mask of a vote that would find the lanes that stay together, if there is to be one.
    fn voters(&mut self, varies: bool) -> Option<String> {
        self.mask().filter(|_| varies && self.random.percent(60))
    }

    pub(super) fn branch(&mut self, depth: usize, varies: bool) -> String {
        let (mut condition, mut vote) = (self.condition(1, varies), String::new());
        let mut companies = [(); 2].map(|()| self.company_after(varies));
        if let Some(mask) = self.voters(varies) {
            let name = self.name("m");
            vote = format!("u32 {name} = __ballot_sync({mask}, {condition});");
            condition = format!("{name} >> lane & 1");
            companies = [name.clone(), format!("({mask} & ~{name})")].map(Company::Warp);
        }
        let [then, otherwise] = companies;
        let then = self.nested(depth, then);
        let otherwise = if self.random.percent(50) { self.nested(depth, otherwise) } else { "{}".into() };
        format!("{{ {vote}\nif ({condition}) {then} else {otherwise} }}")
    }

    pub(super) fn switch(&mut self, depth: usize, varies: bool) -> String {
        let [a, b, c] = [(); 3].map(|()| self.nested(depth.min(1), self.company_after(varies)));
        let (ty, cases) =
            (self.random.pick(&["i32", "u32"]), self.random.pick(&[[0, 1, 3], [2, 4, 1], [-1, 0, 4]]));
        let (choice, wide) = (self.value(ty, 1, varies), self.random.pick(&["i32", "i64"]));
        let [first, second, third] = cases;
        format!(
            "switch (({wide})({choice} % 5)) {{ case {first}: {a} case {second}: case {third}: {b} break; default: {c} }}"
        )
    }

    fn loop_body(&mut self, depth: usize, counter: &Counter, company: Company) -> String {
        let outer = self.in_loop.replace(company.clone());
        self.counters.push(counter.clone());
        let body = self.nested(depth, company);
        self.counters.pop();
        self.in_loop = outer;
        body
    }

    pub(super) fn repetition(&mut self, depth: usize, varies: bool) -> Option<String> {
        if self.counters.len() >= MAX_NESTED_LOOPS {
            return None;
        }
        let (k, end) = (self.name("k"), self.name("end"));
        let first =
            if varies && self.random.percent(40) { "rank" } else { self.random.pick(&["0", "0", "1", "n"]) };
        let counter = Counter { name: k.clone(), varies: first == "rank" };
        let most = if self.counters.is_empty() && depth == 1 { 20 } else { 5 };
        let count = match self.random.percent(if varies { 10 } else { 50 }) {
            true => self.random.below(most).to_string(),
            false => format!("(int)({} % {most})", self.value("u32", 1, varies)),
        };
        let ty = self.random.pick(&["int", "int", "int", "u32", "i64", "u64", "u8", "i16"]);
        let step = self.random.pick(&[1, 1, 1, 2, 3]);
        let hint = self.random.pick(&[
            "",
            "",
            "",
            "",
            "\n#pragma unroll 2\n",
            "\n#pragma unroll 4\n",
            "\n#pragma unroll\n",
        ]);
        let repeated = if let Some(mask) = self.voters(varies) {
            let left = self.name("m");
            let body = self.loop_body(depth, &counter, Company::Warp(left.clone()));
            format!(
                "for (u32 {left} = {mask}; {left} = __ballot_sync({left}, {k} < {end}), {k} < {end}; {k}++) {body}"
            )
        } else if self.has.oddities && self.random.percent(30) {
            let [before, after] = [(); 2].map(|()| self.loop_body(depth, &counter, Company::Alone));
            let (label, condition) = (self.name("inside"), self.condition(0, varies));
            format!(
                "if ({condition}) goto {label}; do {{ {before} {label}: {after} }} while (++{k} < {end});"
            )
        } else {
            let form = self.random.below(8);
            let counter = Counter { varies: counter.varies || (form == 0 && varies), ..counter };
            let body = self.loop_body(depth, &counter, self.company_after(varies));
            match form {
                0 => format!("{hint}for ({k} = {end}; {k} > {first}; {k}--) {body}"),
                1 => format!("{hint}for (; {k} != {end}; {k}++) {body}"),
                2 => format!("{hint}for (; {k} <= {end}; {k} += {step}) {body}"),
                3 | 4 => format!("{hint}do {body} while (++{k} < {end});"),
                _ => format!("{hint}for (; {k} < {end}; {k} += {step}) {body}"),
            }
        };
        Some(format!("{{ {ty} {k} = {first}, {end} = {first} + {count}; {repeated} v_u32 += {k}; }}"))
    }

    pub(super) fn jump(&mut self, varies: bool) -> Option<String> {
        let (jump, left) = match self.random.below(4) {
            0 if self.in_function.is_some() => ("goto end", self.in_function.clone()),
            // The others go on without a thread that has ended.
            0 | 1 if self.has.exits && self.in_function.is_none() => {
                let jump =
                    if self.random.percent(50) && self.has.jumps_to_end { "goto end" } else { "return" };
                return Some(format!("if ({} % 7 == 3) {jump};", self.value("u32", 1, varies)));
            }
            _ => (self.random.pick(&["break", "continue"]), self.in_loop.clone()),
        };
        // Where threads count on each other, all leave or none.
        match left? {
            Company::Alone => Some(format!("if ({}) {jump};", self.condition(1, varies))),
            Company::Block if self.company == Company::Block => {
                Some(format!("if ({}) {jump};", self.condition(1, false)))
            }
            _ => None,
        }
    }
}
