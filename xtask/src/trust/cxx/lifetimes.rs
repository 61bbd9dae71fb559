//! Random functions full of objects that print their lives. Each runs many times, and throws at other places.
//!
//! No form has two operands with effects whose order is open. [`Generator::part`] says what each `$` stands for.

use super::{Program, Random, expand};

const CLASSES: usize = 3;
const FUNCTIONS: usize = 2;
/// How many `T`s a class may have before its last part.
const MOST_PARTS: usize = 4;

const NUMBERS: [&str; 14] = [
    "step($#)",
    "$t.get()",
    "$t.get()",
    "by_value($t)",
    "by_default()",
    "by_default($n)",
    "($c ? $n : $n)",
    "($c && $c)",
    "($c || $c)",
    "((void)$a, $n)",
    "($t.*&T::get)()",
    "all($t, $v)",
    "by_value({$n})",
    "[&](auto &&x) { return x.get(); }($t)",
];
const PRVALUES: [&str; 9] = [
    "($c ? $p : $p)",
    "($c ? $p : throw Fault($#))",
    "$y($c ? $o : $p)",
    "((void)$n, $p)",
    "$y($o)",
    "pass<$y>($o)",
    "[&]() -> $y $f()",
    "static_cast<$y>($p)",
    "[x = $p]() mutable { return moved(x); }()",
];
const TRACERS: [&str; 6] = ["$o", "$o", "$t.with($n)", "($t << $t)", "$t.itself()", "($v = $t)"];
/// Each declares the variable `$x`.
const DECLARATIONS: [&str; 12] = [
    "$y $x = $o;",
    "$y $x = $p;",
    "$y $x(($p));",
    "$y $x;",
    "$y &&$x = $p;",
    "static $y $x = $p;",
    "thread_local $y $x = $p;",
    "$y $x_all[3] = {$e, $e}, &$x = $x_all[1];",
    "$y $x_all[2][2], &$x = $x_all[1][0];",
    "struct { $y a, b; } $x_pair{$e, $e}; auto [$x, $x_other] = $x_pair;",
    "$y $x_all[2]; auto [$x, $x_other] = $x_all;",
    "auto $x_keeper = [x = $p]() mutable -> $y & { return x; }; auto $x_copy = $x_keeper; $y &$x = $x_copy();",
];
const STATEMENTS: [&str; 17] = [
    "(void)$n;",
    "(void)$n;",
    "(void)$a;",
    "if ($c) $j",
    "if ($c) $j",
    "if ($c) $j",
    "const T &$x = $m;",
    "T &&$x = ((void)$n, T($n));",
    "Holder $x{T($n)}; $x.held.get();",
    "Loud{$#}, $n;",
    "[&] { $y $x = $p; Loud $x_loud{$#}; $y $x_last; }();",
    "std::initializer_list<$y> $x = {$e, $e};",
    "delete new $y($o);",
    "delete[] new $y[2 + step($#) % 2]{$e};",
    "delete[] new $y[step($#)];",
    "[&, $x = $t] { return $x.get() && $n; }();",
    "$c ? (void)$a : (void)$n;",
];
const COMPOUNDS: [&str; 15] = [
    "$b",
    "if ($c) $b else $b",
    "if (T $x = $t) $b",
    "if ($y $x = $p; $c) $b else $b",
    "for (int $x = 0; $x < 2 && $c; $x++, $n) $l",
    "for (int $x = 0; T $x_test = $n; $n) { if ($x++ == 2) break; $l }",
    "{ int $x = 0; do $l while ($x++ < 1 && $c); }",
    "for (T $x : T($n)) $l",
    "for (auto &$x : {$y($e), $y($e)}) $l",
    "switch ($y $x = $p; $n) { case 0: $b case 1: $b break; default: $b }",
    "$g $x:;",
    "{ int $x_count = 0; $x: $y $x_local = $p; $b if ($x_count++ < 1 && $c) goto $x; }",
    "try $b catch (Worse &) $h catch (int) $h",
    "try $b catch (Fault $x) $h",
    "try $b catch (...) $h",
];

#[derive(Default)]
struct Class {
    name: String,
    /// The types of its bases and members, if it is an aggregate.
    elements: Option<Vec<usize>>,
    bases: usize,
    parts: usize,
    /// Whether it has virtual functions or bases.
    is_dynamic: bool,
}

#[derive(Clone, Default)]
struct Scope {
    /// With their types.
    variables: Vec<(String, usize)>,
    /// The statements that can leave it.
    jumps: Vec<String>,
    result: usize,
}

struct Generator<'a> {
    random: &'a mut Random,
    /// The first is `T`. Each other has a member `T t`.
    classes: Vec<Class>,
    /// The type of each one's parameter and result.
    functions: Vec<usize>,
    scope: Scope,
    numbers: usize,
    /// Whether an element in braces may have temporaries. An exception may destroy those before or after the
    /// elements so far, so the program then prints only what was destroyed, and not in which order.
    has_open_order: bool,
}

impl Generator<'_> {
    fn any_type(&mut self) -> usize {
        if self.random.percent(60) { 0 } else { self.random.below(self.classes.len()) }
    }

    fn fresh(&mut self) -> usize {
        self.numbers += 1;
        self.numbers
    }

    fn fill(&mut self, form: &str, ty: usize, depth: usize) -> String {
        self.fill_naming(form, ty, depth).0
    }

    /// Also returns what `$x` stands for.
    fn fill_naming(&mut self, form: &str, ty: usize, depth: usize) -> (String, String) {
        let name = format!("x{}", self.fresh());
        (expand(form, |letter| self.part(letter, &name, ty, depth)), name)
    }

    fn choose(&mut self, forms: &[&str], ty: usize, depth: usize) -> String {
        let form = self.random.pick(forms);
        self.fill(form, ty, depth - 1)
    }

    fn part(&mut self, letter: char, name: &str, ty: usize, depth: usize) -> String {
        let (other, is_leaf) = (self.any_type(), depth == 0 || self.random.percent(35));
        match letter {
            '#' => self.fresh().to_string(),
            'x' => name.into(),
            'y' => self.classes[ty].name.clone(),
            // A number, and a condition.
            'n' if is_leaf => self.choose(&["$#", "step($#)"], ty, 1),
            'n' => self.choose(&NUMBERS, ty, depth),
            'c' if is_leaf => self.fill("step($#) % 2", ty, 0),
            'c' => self.choose(&["$n % 2", "bool($t)", "!$t"], ty, depth + 1),
            // A prvalue of the type, any expression of it, and one of any type.
            'p' if is_leaf => self.construct(ty, depth.saturating_sub(1)),
            'p' => match self.random.below(2 * FUNCTIONS) {
                index if self.functions.get(index) == Some(&ty) => {
                    self.fill(&format!("f{index}($o)"), ty, depth - 1)
                }
                _ => self.choose(&PRVALUES, ty, depth),
            },
            'o' => match (self.variable(ty), self.random.below(5)) {
                (Some(variable), 0 | 1) => variable,
                (Some(variable), 2) => format!("moved({variable})"),
                _ => self.part('p', name, ty, depth),
            },
            'a' => self.part('o', name, other, depth),
            // An element in braces.
            'e' => self.part('o', name, ty, if self.has_open_order { depth } else { 0 }),
            // Any `T`, a variable of that type, and a temporary or its member.
            't' if other > 0 => self.choose(&["$o.t", "($o.*&$y::t)"], other, depth + 1),
            't' if is_leaf => self.part('o', name, 0, depth),
            't' => self.choose(&TRACERS, 0, depth),
            'v' => self.variable(0).unwrap_or("global".into()),
            'm' => self.construct(other, depth) + if other > 0 { ".t" } else { "" },
            // A jump. A block: plain, in a loop, in a handler, before the label `$x`, and as a function's body.
            'j' => {
                let jumps = [&self.scope.jumps[..], &["throw Worse($#);".into()]].concat();
                let jump = self.random.pick(&jumps);
                self.fill(&jump, self.scope.result, depth)
            }
            'b' => self.block(&[], depth),
            'l' => self.block(&["break;", "continue;", "break;", "continue;"], depth),
            'h' => self.block(&["throw;", "throw;"], depth),
            'g' => self.block(&[format!("goto {name};").as_str(); 4], depth),
            'f' => self.body(ty, 1, depth),
            _ => unreachable!("no form has ${letter}"),
        }
    }

    fn variable(&mut self, ty: usize) -> Option<String> {
        let fitting: Vec<_> = self.scope.variables.iter().filter(|it| it.1 == ty).collect();
        (!fitting.is_empty()).then(|| self.random.pick(&fitting).0.clone())
    }

    fn construct(&mut self, ty: usize, depth: usize) -> String {
        let Some(mut elements) = self.classes[ty].elements.clone() else {
            return self.choose(&["$y($n)", "$y{$n}", "$y($n)", "$y()"], ty, depth + 1);
        };
        let bases = self.classes[ty].bases;
        elements.truncate(self.random.below(2 * elements.len()));
        // Compilers differ in whether a prvalue initializes a base in place.
        let form = |index| if index < bases { "{}" } else { "$e" };
        let values: Vec<_> =
            elements.into_iter().enumerate().map(|(index, ty)| self.fill(form(index), ty, depth)).collect();
        format!("{}{{{}}}", self.classes[ty].name, values.join(", "))
    }

    fn statements(&mut self, count: usize, depth: usize) -> String {
        let mut text = String::new();
        for _ in 0..count {
            let ty = self.any_type();
            match self.random.below(if depth < 2 { 6 } else { 10 }) {
                0..2 => {
                    let form = self.random.pick(&DECLARATIONS);
                    let (declaration, name) = self.fill_naming(form, ty, depth.min(2));
                    text += &declaration;
                    // A lambda cannot capture a structured binding.
                    if !form.contains("auto [") {
                        self.scope.variables.push((name, ty));
                    }
                }
                2..6 => text += &self.choose(&STATEMENTS, ty, depth.min(2) + 1),
                _ => text += &self.choose(&COMPOUNDS, ty, depth),
            }
            text += "\n";
        }
        text
    }

    fn block(&mut self, jumps: &[&str], depth: usize) -> String {
        let (outer, count) = (self.scope.clone(), 1 + self.random.below(3));
        self.scope.jumps.extend(jumps.iter().map(|&jump| jump.into()));
        let text = self.statements(count, depth);
        self.scope = outer;
        format!("{{\n{text}}}")
    }

    fn body(&mut self, result: usize, count: usize, depth: usize) -> String {
        let outer = self.scope.clone();
        (self.scope.jumps, self.scope.result) = (vec!["return $o;".into()], result);
        let text = self.statements(count, depth) + &self.fill("return $o;", result, depth.min(1));
        self.scope = outer;
        format!("{{\n{text}\n}}")
    }

    fn add_class(&mut self, program: &mut Program) {
        let (name, is_aggregate) = (format!("K{}", self.classes.len()), self.random.percent(40));
        let (mut bases, mut members, mut initializers) = (Vec::new(), String::new(), Vec::new());
        let (mut elements, mut parts, mut is_dynamic) = (Vec::new(), 1, false);
        for base in 1..self.classes.len() {
            if self.random.percent(40)
                && parts < MOST_PARTS
                && !(is_aggregate && self.classes[base].is_dynamic)
            {
                let sharing = if !is_aggregate && self.random.percent(50) { "virtual " } else { "" };
                bases.push(format!("{sharing}K{base}"));
                elements.push(base);
                is_dynamic |= self.classes[base].is_dynamic || !sharing.is_empty();
                parts += self.classes[base].parts;
            }
        }
        for index in 0..1 + self.random.below(3) {
            let ty = if index == 0 || parts >= MOST_PARTS { 0 } else { self.any_type() };
            let member = if index == 0 { "t".into() } else { format!("m{index}") };
            members +=
                &self.choose(&["  $y @;\n", "  $y @;\n", "  $y @ = $p;\n"], ty, 1).replace('@', &member);
            if self.random.percent(60) {
                initializers.push(format!("{member}({})", self.fill("$p", ty, 1)));
            }
            elements.push(ty);
            parts += self.classes[ty].parts;
        }
        // If an element of an inner array in braces throws, GCC 12 destroys the wrong ones.
        if !is_aggregate && self.random.percent(30) {
            members += "  T last[2];\n";
        }
        let mut definitions = Vec::new();
        if !is_aggregate {
            let list = if initializers.is_empty() {
                String::new()
            } else {
                format!(": {}", initializers.join(", "))
            };
            let forms = [
                "(int n) @ { step(n); }",
                "(int n) try @ { step(n); } catch (Fault &) { note(\"failed\", n); }",
            ];
            definitions.push(format!("{name}::{name}{}", self.random.pick(&forms).replace('@', &list)));
            definitions.push(format!("{name}::{name}() : {name}({}", self.fill("$n) { $n; }", 0, 1)));
            members += &format!("  {name}(int);\n  {name}();\n");
        }
        // GCC 12 skips the destructor of an inner aggregate, if a later element throws.
        if !is_aggregate && self.random.percent(60) {
            let bodies = ["{ note(\"end\", $#); }", "{ try { $n; } catch (...) {} }"];
            let body = self.choose(&bodies[..if self.has_open_order { 1 } else { 2 }], 0, 2);
            definitions.push(format!("{name}::~{name}() {body}"));
            members += &format!("  {}~{name}();\n", self.random.pick(&["", "virtual "]));
        }
        let colon = if bases.is_empty() { "" } else { " : " };
        program.declarations += &format!("struct {name}{colon}{} {{\n{members}}};\n", bases.join(", "));
        for definition in definitions {
            program.halves[self.random.below(2)] += &(definition + "\n");
        }
        is_dynamic |= members.contains("virtual");
        self.classes.push(Class {
            name,
            elements: is_aggregate.then_some(elements),
            bases: bases.len(),
            parts,
            is_dynamic,
        });
    }

    fn add_function(&mut self, program: &mut Program) {
        let (number, ty) = (self.functions.len(), self.any_type());
        self.scope.variables = vec![("given".into(), ty)];
        let head = self.fill(&format!("$y f{number}($y given)"), ty, 0);
        let body = self.body(ty, 4, 3);
        program.define(self.random, &head, &body);
        self.scope = Scope::default();
        self.functions.push(ty);
        let run = self.fill(&format!("f{number}($p);\n"), ty, 0);
        program.define(self.random, &format!("void run{number}()"), &run);
        program.run += &format!("  explore(run{number});\n");
    }
}

pub(super) fn generate(random: &mut Random, program: &mut Program) {
    let classes = vec![Class { name: "T".into(), parts: 1, ..Class::default() }];
    let has_open_order = random.percent(40);
    program.halves[0] += &format!("const bool has_open_order = {has_open_order};\n");
    let mut generator = Generator {
        random,
        classes,
        functions: Vec::new(),
        scope: Scope::default(),
        numbers: 0,
        has_open_order,
    };
    // Only within one file is the order of initialization fixed.
    let (half, mut globals) = (generator.random.below(2), "T global;\n".to_owned());
    program.declarations += "extern T global;\n";
    (0..CLASSES).for_each(|_| generator.add_class(program));
    for _ in 0..2 {
        let forms = ["T $x = $p;\n", "const T &$x = $p;\n", "static T $x[2] = {$e};\n", "Holder $x{$p};\n"];
        globals += &generator.choose(&forms, 0, 1);
    }
    program.halves[half] += &globals;
    (0..FUNCTIONS).for_each(|_| generator.add_function(program));
}
