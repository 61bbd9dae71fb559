//! Random loops over memory that may overlap, for the optimizer to inline, unroll, hoist and sink.
//!
//! Values are unsigned, so that nothing overflows, and expressions have no effects. Each index has known bounds.
//! [`Generator::part`] says what each `$` stands for.

use super::{Program, Random, expand};

const HELPERS: usize = 3;
const FUNCTIONS: usize = 3;
/// How far an index may lead from a pointer near the middle of a global array.
const REACH: i32 = 50;
/// The most that the parameter `n` is.
const MOST_ROUNDS: i32 = 9;

const VALUES: [&str; 26] = [
    "($v + $v)",
    "($v + $v)",
    "($v - $v)",
    "($v * $v)",
    "($v ^ $v)",
    "($v & $v)",
    "($v | $k)",
    "($v << ($v & 31))",
    "($v >> ($v & 31))",
    "U32(int($v) >> ($k & 31))",
    "($v / ($v | 1))",
    "($v % ($k | 1))",
    "U64(long(int($v)) / (int($k) | 1))",
    "U32(short($v) % (int($v) | 2))",
    "U32((signed char)$v)",
    "U64(int($v))",
    "U32($v)",
    "(-$v)",
    "(~$v)",
    "U32($c)",
    "($c ? $v : $v)",
    "($z ? 1000u / $z : $v)",
    "U64(U128($v) * $v >> ($v & 127))",
    "U64(float($v >> 1))",
    "U64(long(int($v) * 0.75))",
    "U32(__builtin_popcountl($v) + __builtin_ctzl($v | 256))",
];
const CONDITIONS: [&str; 9] = [
    "$v < $v",
    "(int)$v <= (int)$v",
    "$v % 4 == 0",
    "$v & 1",
    "$i < $i",
    "$i == $i",
    "$i != $i",
    "($c && $c)",
    "($c || !($c))",
];
/// A constant expression can have these.
const STATEMENTS: [&str; 16] = [
    "$p = $v;",
    "$p = $v;",
    "$w = $v;",
    "$w += $v;",
    "$w += $v;",
    "$w ^= $v;",
    "$w++;",
    "sum = sum * 3 + $v;",
    "sum = sum * 3 + $v;",
    "if ($c) $j",
    "if ($c) $w -= $v;",
    "exchange($w, $w);",
    "cursor = $a;",
    "cursor = $c ? $a : $a;",
    "record = Record{U32($v), 1, 2, U32($v) & 31, int($v)};",
    "$w = [&, old = $v](U32 x) { return old + x + $v; }($v);",
];
const WITH_MEMORY: [&str; 15] = [
    "reals[MIDDLE + $i] = reals[MIDDLE + $i] * 0.5 + int($v);",
    "real = real * 0.25 + reals[MIDDLE + $i] * 0.5;",
    "record = s[$i];",
    "s[$i] = record;",
    "s[$i] = s[$i];",
    "escaped = $a;",
    "disturb($v | 1);",
    "try { disturb($v); $w += 1; } catch (U32 thrown) { $w ^= thrown; }",
    "port = port + $v;",
    "__builtin_memmove($a, $a, ($v & 3) * 4);",
    "__builtin_memset($a, $v, 6);",
    "{ U64 both; __builtin_memcpy(&both, $a, 8); both += $v; __builtin_memcpy($a, &both, 8); }",
    "{ Overlay o = {$v}; o.halves[$k & 3] = $v; o.bytes[$v & 7]++; sum += o.words[$k & 1] + o.whole; }",
    "__atomic_fetch_add(&$w, $v, __ATOMIC_RELAXED);",
    "exchange(p, q);",
];
const COMPOUNDS: [&str; 3] = [
    "if ($c) $b",
    "if ($c) $b else $b",
    "switch ($v % 5) { case 0: $b case 1: $b break; case 3: break; default: $b }",
];
const HINTS: [&str; 8] = [
    "",
    "",
    "",
    "",
    "\n#pragma unroll\n",
    "\n#pragma unroll 1\n",
    "\n#pragma unroll 2\n",
    "\n#pragma unroll 3\n",
];
/// A counter's type, and a first value from which it nearly overflows, or wraps.
const COUNTERS: [(&str, &str); 9] = [
    ("int", "(-2147483647 + 4)"),
    ("int", "(2147483647 - 13)"),
    ("int", "-5"),
    ("U32", "(-14u)"),
    ("U32", "2147483645u"),
    ("long", "4294967293"),
    ("U64", "(-14ul)"),
    ("short", "32754"),
    ("unsigned char", "125"),
];

#[derive(Clone)]
struct Index {
    text: String,
    least: i32,
    most: i32,
}

/// With the indices that it may have. The text has `@` for one.
#[derive(Clone)]
struct Array {
    element: Index,
    holds_words: bool,
}

#[derive(Clone, Default)]
struct Scope {
    indices: Vec<Index>,
    arrays: Vec<Array>,
    /// Variables of type `U32`.
    words: Vec<String>,
    jumps: Vec<String>,
    /// Whether it is in a `constexpr` function, which has only its own variables.
    is_constant: bool,
}

impl Scope {
    fn add_array(&mut self, text: &str, least: i32, most: i32, holds_words: bool) {
        self.arrays.push(Array { element: Index { text: text.into(), least, most }, holds_words });
    }
}

struct Generator<'a> {
    random: &'a mut Random,
    scope: Scope,
    /// The statements that the function favours. With few kinds, a loop is more often free of what stops a pass.
    statements: Vec<String>,
    names: usize,
}

impl Generator<'_> {
    /// Each `$z` of a form is the same variable.
    fn fill(&mut self, form: &str, depth: usize) -> String {
        let divisor = self.random.pick(&self.scope.words);
        expand(form, |letter| if letter == 'z' { divisor.clone() } else { self.part(letter, depth) })
    }

    fn choose(&mut self, forms: &[&str], depth: usize) -> String {
        let form = self.random.pick(forms);
        self.fill(form, depth.saturating_sub(1))
    }

    fn part(&mut self, letter: char, depth: usize) -> String {
        match letter {
            // A constant, a value, a condition and an index.
            'k' => self
                .random
                .pick(&[
                    "0u",
                    "1u",
                    "2u",
                    "3u",
                    "7u",
                    "16u",
                    "255u",
                    "1000003u",
                    "0x80000000u",
                    "~0u",
                    "~4ul",
                ])
                .into(),
            'v' if depth == 0 || self.random.percent(45) => {
                self.choose(&["$k", "U32($i)", "$w", "$w", "U32($p)", "U64($p)"], 0)
            }
            'v' => self.choose(&VALUES, depth),
            'c' => format!("({})", self.choose(&CONDITIONS[..if depth == 0 { 7 } else { 9 }], depth)),
            'i' => self.index_within(-REACH, REACH),
            // A place of type `U32`, one of any integer type, and a pointer to four words.
            'w' if self.random.percent(35) => self.random.pick(&self.scope.words),
            'p' if self.random.percent(15) => {
                format!("record.{}", self.random.pick(&["a", "b", "c", "d", "e"]))
            }
            'w' | 'p' => {
                let Index { text, least, most } = self.array(|it| it.holds_words || letter == 'p');
                text.replace('@', &self.index_within(least, most))
            }
            'a' => format!("&{}", self.pointee()),
            'j' => {
                let jump = self.random.pick(&self.scope.jumps);
                self.fill(&jump, 0)
            }
            'b' => self.block(depth),
            _ => unreachable!("no form has ${letter}"),
        }
    }

    fn array(&mut self, fits: impl Fn(&Array) -> bool) -> Index {
        let fitting: Vec<_> = self.scope.arrays.iter().filter(|it| fits(it)).collect();
        self.random.pick(&fitting).element.clone()
    }

    fn pointee(&mut self) -> String {
        let Index { text, most, .. } = self.array(|it| it.holds_words);
        text.replace('@', &self.index_within(0, most - 3))
    }

    fn index(&mut self, depth: usize) -> Index {
        let number = self.random.below(4) as i32;
        let constant = Index { text: number.to_string(), least: number, most: number };
        if depth == 0 || self.random.percent(50) {
            // The innermost counters are the last.
            let at =
                self.random.below(self.scope.indices.len()).max(self.random.below(self.scope.indices.len()));
            return if self.random.percent(30) { constant } else { self.scope.indices[at].clone() };
        }
        let (a, b) = (self.index(depth - 1), self.index(depth - 1));
        let (text, least, most) = match self.random.below(4) {
            0 => (format!("({} * {number})", a.text), a.least * number, a.most * number),
            1 => (format!("({} - {})", a.text, b.text), a.least - b.most, a.most - b.least),
            _ => (format!("({} + {})", a.text, b.text), a.least + b.least, a.most + b.most),
        };
        // A counter may be unsigned.
        Index { text: if least < 0 { format!("int{text}") } else { text }, least, most }
    }

    fn index_within(&mut self, least: i32, most: i32) -> String {
        let index = self.index(2);
        if least <= index.least && index.most <= most {
            index.text
        } else if self.random.percent(50) {
            self.random.below(most.min(3) as usize + 1).to_string()
        } else {
            format!("U32({}) % {}", index.text, most + 1)
        }
    }

    fn block(&mut self, depth: usize) -> String {
        let count = 1 + self.random.below(3);
        format!("{{\n{}}}", (0..count).map(|_| self.statement(depth) + "\n").collect::<String>())
    }

    fn statement(&mut self, depth: usize) -> String {
        match self.random.below(10) {
            0..4 if depth > 0 => self.any_loop(depth - 1),
            4 if depth > 0 => self.choose(&COMPOUNDS, depth),
            _ => {
                let form = self.random.pick(&self.statements);
                self.fill(&form, 2)
            }
        }
    }

    fn any_loop(&mut self, depth: usize) -> String {
        let outer = self.scope.clone();
        self.names += 1;
        let (i, (ty, edge)) = (format!("i{}", self.names), self.random.pick(&COUNTERS));
        let known = self.random.below(MOST_ROUNDS as usize + 1) as i32;
        let (count, most) =
            if self.random.percent(50) { ("n".into(), MOST_ROUNDS) } else { (known.to_string(), known) };
        let (first, offset) = match self.random.below(6) {
            0 => (edge, format!("({i} - {edge})")),
            1 if ty == "int" => ("m", format!("({i} - m)")),
            _ => ("0", i.clone()),
        };
        let mut index = Some(Index { text: offset, least: 0, most: most + 1 });
        self.scope.jumps.extend(["break;", "continue;", "break;", "continue;"].map(String::from));
        let (step, end) = (self.random.pick(&[1, 1, 1, 2, 3]), format!("{first} + {count}"));
        let hint = self.random.pick(&HINTS);
        let form = match self.random.below(12) {
            0 => format!("{hint}for ({ty} {i} = {first}; {i} <= {end}; {i} += {step}) @"),
            1 => format!("{hint}for ({ty} {i} = {first}; {i} != {end}; ++{i}) @"),
            2 => format!("{hint}for ({ty} {i} = {end}; {i} > {first}; {i}--) @"),
            3 => format!("{hint}for ({ty} {i} = {end}; {i}-- > {first};) @"),
            4 => format!("{{ {ty} {i} = {first}; {hint}do @ while (++{i} < {end}); sum += {i}; }}"),
            5 => format!(
                "{{ {ty} {i} = {first}; {hint}for (; {i} < {end} && {}; {i}++) @ sum += {i}; }}",
                self.part('c', 1)
            ),
            6 => {
                index = Some(Index { text: format!("({i} + 3u)"), least: 0, most });
                format!("{hint}for (U32 {i} = -3u; {i} != {count} - 3u; {i}++) @")
            }
            7 => {
                let start = self.part('a', 0);
                index = None;
                self.scope.words.extend([format!("{i}[0]"), format!("{i}[0]")]);
                format!("{hint}for (U32 *{i} = {start}, *end = {i} + {count} % 5; {i} < end; {i}++) @")
            }
            8 if !self.scope.is_constant => {
                // A second way in makes the loop irreducible.
                let skip = self.part('c', 0);
                self.scope.jumps.clone_from(&outer.jumps);
                format!(
                    "{{ {ty} {i} = {first}; if {skip} goto {i}_in; {i}_top: @ {i}_in: sum++; if (++{i} < {end}) goto {i}_top; }}"
                )
            }
            _ => format!("{hint}for ({ty} {i} = {first}; {i} < {end}; {i} += {step}) @"),
        };
        self.scope.indices.extend(index);
        let text = form.replace('@', &self.block(depth));
        self.scope = outer;
        text
    }

    /// Starts a function that has `n`, `m` and `record`, and may use the `extra` statements.
    fn start(&mut self, is_constant: bool, extra: &[String]) {
        let indices = [("m", -4, 4), ("n", 0, MOST_ROUNDS)].map(|(text, least, most)| Index {
            text: text.into(),
            least,
            most,
        });
        self.scope = Scope { indices: indices.into(), is_constant, ..Scope::default() };
        self.scope.words.push("record.a".into());
        self.statements = STATEMENTS[..9].iter().map(|&form| form.into()).collect();
        let memory = if is_constant { &[][..] } else { &WITH_MEMORY };
        let all = STATEMENTS.iter().chain(memory).map(|&form| form.to_owned()).chain(extra.iter().cloned());
        self.statements.extend(all.filter(|_| self.random.percent(25)));
    }

    /// A function that is small enough to be inlined.
    fn helper(&mut self, number: usize) -> String {
        self.start(true, &[]);
        self.statements.retain(|form| !form.contains("cursor"));
        self.scope.add_array("four[@]", 0, 3, true);
        self.scope.words.push("word".into());
        self.scope.jumps.push("return $v;".into());
        let depth = self.random.below(2);
        let body = self.statement(depth) + &self.fill("\nreturn sum + $v;", 1);
        format!(
            "static constexpr U32 h{number}(U32 *four, U32 &word, Record record, int n, int m) {{\nU64 sum = 0;\n{body}\n}}\n"
        )
    }

    fn body(&mut self, is_constant: bool) -> String {
        let call = |number| format!("{{ U32 got = h{number}($a, $w, record, n, m); $w += got; }}");
        let mut extra: Vec<String> = (0..2 * HELPERS).map(|index| call(index / 2)).collect();
        if !is_constant {
            extra.extend(["add_to(r + $i, p, n);".into(), "add_to(q, r + $i, 3);".into()]);
        }
        self.start(is_constant, &extra);
        let length = self.random.pick(&[4, 5, 8, 11]);
        self.scope.add_array("local[@]", 0, length - 1, true);
        self.scope.add_array("cursor[@]", 0, 3, true);
        self.scope.words.extend(["x".into(), "y".into()]);
        self.scope.jumps.push("return sum + $v;".into());
        for (text, holds_words) in [
            ("p[@]", true),
            ("q[@]", true),
            ("r[@]", true),
            ("(words + MIDDLE)[@]", true),
            ("(shorts + MIDDLE)[@]", false),
            ("((unsigned char *)q)[@]", false),
            ("s[@].a", false),
            ("s[@].c", false),
            ("s[@].e", false),
        ] {
            if !is_constant && self.random.percent(50) {
                self.scope.add_array(text, -REACH, REACH, holds_words);
            }
        }
        if !is_constant {
            self.scope.words.extend(["global".into(), "word".into()]);
            self.scope.jumps.push("goto end;".into());
        }
        let statements = self.any_loop(2) + "\n" + &self.statement(2) + "\n" + &self.any_loop(0);
        let (label, digest) = if is_constant { ("", "") } else { ("end:", " + long(real)") };
        let whole = if self.random.percent(50) { "for (U32 each : local) sum = sum * 5 + each;" } else { "" };
        format!(
            "U32 x = n, y = 77, local[{length}] = {{1, U32(m), 3}}, *cursor = local; U64 sum = 0; double real = m;\n\
             {statements}\n{label} {whole}\nreturn sum + x * 3 + y * 7 + local[1] + *cursor + digest(record){digest};\n"
        )
    }
}

pub(super) fn generate(random: &mut Random, program: &mut Program) {
    let mut generator = Generator { random, scope: Scope::default(), statements: Vec::new(), names: 0 };
    (0..HELPERS).for_each(|number| program.declarations += &generator.helper(number));
    let (body, n) = (generator.body(true), generator.random.below(MOST_ROUNDS as usize + 1));
    program.declarations += "U64 folded();\n";
    program.halves[generator.random.below(2)] += &format!(
        "constexpr U64 pure(Record record, int n, int m) {{\n{body}}}\n\
         U64 folded() {{ constexpr U64 known = pure({{1, 2, -3, 4, -5}}, {n}, -2); return known + pure(records[0], global % 10, 1); }}\n"
    );
    program.run += "  report(\"folded\", folded());\n";
    for number in 0..FUNCTIONS {
        let head = format!(
            "U64 f{number}(U32 *p, U32 *q, U32 *__restrict r, Record *s, U32 &word, Record record, int n, int m)"
        );
        let body = generator.body(false);
        program.define(generator.random, &head, &body);
        let word = generator.random.pick(&["global", "words[MIDDLE + 1]", "records[MIDDLE].a"]);
        program.run += &format!(
            "  for (int i = 0; i < 18; i++) report(\"f{number}\", f{number}(words + MIDDLE + i % 2, words + MIDDLE + i % 3, \
             reserved + MIDDLE, records + MIDDLE, {word}, records[i], i * 7 % 10, i % 9 - 4));\n"
        );
    }
}
