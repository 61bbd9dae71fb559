//! Random aggregates, which cross between the halves as arguments, results and constants.

use super::{Program, Random, expand};

const AGGREGATES: usize = 8;
const FUNCTIONS: usize = 6;
const MOST_LEAVES: usize = 7;

/// A type, how a value is made of a number, and how it is shown.
type Simple = (&'static str, &'static str, &'static str);

/// These pass through `...` as they are.
const COMMON: [Simple; 3] = [
    ("int", "int($n)", "show($v);"),
    ("long", "$n * 99991L", "show($v);"),
    ("double", "$n / 7.", "show_real($v);"),
];
const FLOAT: Simple = ("float", "$n / 3.f", "show_real($v);");
const RARE: [Simple; 15] = [
    ("bool", "$n % 2 == 0", "show($v);"),
    ("char", "char($n)", "show($v);"),
    ("unsigned char", "(unsigned char)$n", "show($v);"),
    ("short", "short($n)", "show($v);"),
    ("char16_t", "char16_t($n)", "show($v);"),
    ("Small", "Small(char($n))", "show(long($v));"),
    ("long double", "$n / 9.L", "show_real($v);"),
    ("__int128", "__int128($n) * 0x7654321076543210", "show_wide($v);"),
    ("Text", "letters + ($n & 7)", "show_text($v);"),
    ("Field", "$n & 1 ? &Target::a : &Target::b", "show_field($v);"),
    ("Method", "$n & 1 ? &Target::f : &Target::g", "show_method($v);"),
    ("decltype(nullptr)", "nullptr", "show($v == nullptr);"),
    ("ComplexFloat", "ComplexFloat{$n / 3.f, $n / 5.f}", "show_complex($v);"),
    ("ComplexDouble", "ComplexDouble{$n / 3., $n / 5.}", "show_complex($v);"),
    ("ComplexLong", "ComplexLong{$n / 3.L, $n / 5.L}", "show_complex($v);"),
];
const EMPTY: Simple = ("Empty", "Empty{}", "");
/// Classes with special members.
const SPECIAL: [Simple; 7] = [
    ("Constructed", "Constructed($n)", "show_real($v.value);"),
    ("Assigned", "Assigned{$n}", "show($v.value);"),
    ("MoveOnly", "MoveOnly($n)", "show_real($v.value);"),
    ("Destroyed", "Destroyed{short($n)}", "show($v.value);"),
    ("EmptyDestroyed", "EmptyDestroyed{}", ""),
    ("Dynamic", "Dynamic($n)", "show($v.value);"),
    ("Pinned", "Pinned()", "show($v.is_in_place());"),
];

#[derive(Clone)]
struct Type {
    name: String,
    /// An expression, with `$n` for each number in it.
    value: String,
    /// The statements that print each scalar in `$v`.
    leaves: Vec<String>,
    is_class: bool,
    /// Of an aggregate.
    can_be_base: bool,
    /// Without special members, at any depth.
    is_plain: bool,
    /// kernc refuses such a variable argument.
    is_overaligned: bool,
}

impl Type {
    fn simple((name, value, show): Simple) -> Self {
        let is_plain = SPECIAL.iter().all(|special| special.0 != name);
        let is_class = !is_plain || name == EMPTY.0;
        Self {
            name: name.into(),
            value: value.into(),
            leaves: vec![show.into()],
            is_class,
            can_be_base: is_class && name != "Dynamic",
            is_plain,
            is_overaligned: false,
        }
    }

    /// `variable` is added to each number, so that the value is no constant.
    fn make(&self, random: &mut Random, variable: &str) -> String {
        expand(&self.value, |_| format!("({}{variable})", random.below(2_000_000) as i32 - 1_000_000))
    }

    fn show(&self, object: &str) -> String {
        self.leaves.concat().replace("$v", object)
    }

    /// Takes a value of `part` as its next initializer, to be found at `path`.
    fn include(&mut self, part: &Type, path: &str) {
        self.value += &format!("{}, ", part.value);
        self.leaves.extend(part.leaves.iter().map(|leaf| leaf.replace("$v", path)));
        self.is_plain &= part.is_plain;
        self.is_overaligned |= part.is_overaligned;
    }
}

struct Generator<'a> {
    random: &'a mut Random,
    program: &'a mut Program,
    aggregates: Vec<Type>,
}

impl Generator<'_> {
    fn any_type(&mut self, aggregate_percent: usize) -> Type {
        if !self.aggregates.is_empty() && self.random.percent(aggregate_percent) {
            return self.random.pick(&self.aggregates);
        }
        Type::simple(match self.random.below(20) {
            0..7 => self.random.pick(&COMMON),
            7..11 => FLOAT,
            11..17 => self.random.pick(&RARE),
            17 | 18 => EMPTY,
            _ => self.random.pick(&SPECIAL),
        })
    }

    /// Adds a member to `whole`, and returns its declaration.
    fn member(&mut self, whole: &mut Type, name: &str, part: &Type) -> String {
        let path = format!("$v.{name}");
        let (integer, bits) = self.random.pick(&[("char", 8), ("short", 16), ("unsigned", 32), ("long", 64)]);
        match self.random.below(24) {
            0 => format!("{integer} : {};", self.random.below(2) * self.random.below(bits)),
            1..4 => {
                whole.value += &format!("{integer}($n), ");
                whole.leaves.push(format!("show({path});"));
                format!("{integer} {name} : {};", 1 + self.random.below(bits))
            }
            4..8 if part.leaves.len() <= 2 => {
                let length = 1 + self.random.below(3);
                whole.value += "{";
                (0..length).for_each(|index| whole.include(part, &format!("{path}[{index}]")));
                whole.value += "}, ";
                format!("{} {name}[{length}];", part.name)
            }
            choice => {
                whole.include(part, &path);
                let align = if choice == 8 { 4 << self.random.below(4) } else { 0 };
                whole.is_overaligned |= align > 16;
                let attribute =
                    if align > 0 { format!(" __attribute__((aligned({align})))") } else { String::new() };
                format!("{} {name}{attribute};", part.name)
            }
        }
    }

    fn add_aggregate(&mut self) {
        let name = format!("A{}", self.aggregates.len());
        let mut whole = Type {
            value: format!("{name}{{"),
            name: name.clone(),
            leaves: Vec::new(),
            is_class: true,
            can_be_base: true,
            is_plain: true,
            is_overaligned: false,
        };
        let (mut base, is_union) = (self.any_type(40), self.random.percent(15));
        let mut bases = String::new();
        if base.can_be_base && !is_union {
            // Whether a prvalue becomes the base or is copied to it is up to the compiler, so there is none.
            if base.value.ends_with('}') {
                base.value.drain(..base.name.len());
            }
            whole.include(&base, &format!("static_cast<const {} &>($v)", base.name));
            bases = format!(": {} ", base.name);
        }
        let mut members = String::new();
        for index in 0..self.random.pick(&[0, 1, 1, 2, 2, 2, 3, 3, 4]) {
            let part = self.any_type(25);
            if whole.leaves.len() + part.leaves.len() > MOST_LEAVES || is_union && !part.is_plain {
                continue;
            }
            // A union holds its first member.
            let mut unused = whole.clone();
            let owner = if is_union && whole.value.ends_with(", ") { &mut unused } else { &mut whole };
            members += &self.member(owner, &format!("m{}_{index}", self.aggregates.len()), &part);
            whole.is_overaligned |= unused.is_overaligned;
        }
        whole.value += "}";
        whole.can_be_base = !is_union;
        let attribute = match self.random.below(20) {
            0 | 1 if whole.is_plain => " __attribute__((packed))",
            2 => " __attribute__((aligned(16)))",
            _ => "",
        };
        let key = if is_union { "union" } else { "struct" };
        self.program.declarations += &format!("{key} {name} {bases}{{ {members} }}{attribute};\n");
        if self.random.percent(30) && whole.is_plain {
            self.program.declarations += &format!("extern const {name} constant{name};\n");
            let value = whole.make(self.random, "");
            self.program.halves[self.random.below(2)] += &format!("const {name} constant{name} = {value};\n");
            self.program.run +=
                &format!("  {} end_line(\"{name}\");\n", whole.show(&format!("constant{name}")));
        }
        self.aggregates.push(whole);
    }

    /// Defines a function that shows its arguments, and one that calls it and shows the result.
    fn add_call(&mut self, number: usize) {
        let (name, is_variadic) = (format!("f{number}"), self.random.percent(20));
        let aggregate_percent = self.random.pick(&[20, 50, 80]);
        let mut params: Vec<Type> =
            (0..self.random.below(9)).map(|_| self.any_type(aggregate_percent)).collect();
        // These use up registers, so that later arguments find too few.
        for filler in [COMMON[1], COMMON[2]] {
            params.splice(0..0, vec![Type::simple(filler); self.random.pick(&[0, 0, 0, 0, 3, 4, 6, 7])]);
        }
        // GCC's `va_start` miscounts after a class with nothing but padding.
        params.retain(|ty| !is_variadic || ty.name == EMPTY.0 || !ty.show("").is_empty());
        let named = if is_variadic { self.random.below(params.len() + 1) } else { params.len() };
        let rest = params.split_off(named);
        let is_promoted = |ty: &Type| {
            ["float", "bool", "char", "unsigned char", "short", "char16_t", "Small"].contains(&&*ty.name)
        };
        params.extend(rest.into_iter().filter(|ty| ty.is_plain && !ty.is_overaligned && !is_promoted(ty)));

        let (mut list, mut body) = (String::new(), String::new());
        if is_variadic {
            body += "  __builtin_va_list rest; __builtin_va_start(rest, k);\n";
        }
        for (index, ty) in params.iter().enumerate() {
            match index < named {
                true => list += &format!("{} a{index}, ", ty.name),
                false => body += &format!("  auto a{index} = __builtin_va_arg(rest, {});\n", ty.name),
            }
            body += &format!("  {}\n", ty.show(&format!("a{index}")));
        }
        list += if is_variadic { "int k, ..." } else { "int k" };
        let returned = self.random.below(2 * params.len() + 1);
        let result = params.get(returned).cloned().unwrap_or_else(|| self.any_type(80));
        // The caller must not see what happens to a parameter.
        for (index, _) in
            params.iter().enumerate().filter(|&(index, ty)| ty.is_plain && ty.is_class && index != returned)
        {
            body += &format!("  a{index} = {{}};\n");
        }
        let value =
            if returned < params.len() { format!("a{returned}") } else { result.make(self.random, " + k") };
        body += &format!("  end_line(\"{name}\");\n  return {value};\n");
        let callee = self.define_callee(&name, &result.name, &list, &body, is_variadic);

        let (mut before, mut arguments, mut after) = (String::new(), Vec::new(), String::new());
        for (index, ty) in params.iter().enumerate() {
            let variable = self.random.pick(&["", " + k"]);
            let value = ty.make(self.random, variable);
            if self.random.percent(50) || !ty.is_class {
                arguments.push(value);
                continue;
            }
            before += &format!("  auto v{index} = {value};\n");
            arguments.push(if ty.is_plain {
                format!("v{index}")
            } else {
                format!("({} &&)v{index}", ty.name)
            });
            after += &ty.show(&format!("v{index}"));
        }
        arguments.insert(named, "k".into());
        let (arguments, shown) = (arguments.join(", "), result.show("result"));
        let body = format!(
            "{before}  auto result = {callee}{arguments});\n  {shown}{after}\n  end_line(\"call{number}\");\n"
        );
        self.program.define(self.random, &format!("void call{number}(int k)"), &body);
        self.program.run += &format!("  call{number}({});\n", self.random.below(1000));
    }

    /// Returns a call of it, up to the first argument.
    fn define_callee(
        &mut self,
        name: &str,
        result: &str,
        list: &str,
        body: &str,
        is_variadic: bool,
    ) -> String {
        let half = self.random.below(2);
        match self.random.below(if is_variadic { 3 } else { 7 }) {
            3 | 4 => {
                let sharing = self.random.pick(&["", "virtual "]);
                self.program.declarations += &format!(
                    "struct Base_{name} {{ long base; virtual {result} f({list}) = 0; }};\n\
                     struct Owner_{name} : Front, {sharing}Base_{name} {{ {result} f({list}); }};\n"
                );
                self.program.halves[half] +=
                    &format!("{result} Owner_{name}::f({list}) {{\n  show(front);\n{body}}}\n");
                let forms = ["((Base_$f &&)Owner_$f()).f(", "(Owner_$f().*&Base_$f::f)(", "Owner_$f().f("];
                self.random.pick(&forms).replace("$f", name)
            }
            5 => {
                self.program.declarations += &format!("extern {result} (*{name})({list});\n");
                self.program.halves[half] +=
                    &format!("{result} (*{name})({list}) = []({list}) -> {result} {{\n{body}}};\n");
                format!("{name}(")
            }
            choice => {
                self.program.define(self.random, &format!("{result} {name}({list})"), body);
                if choice == 6 { format!("forward_to({name}, ") } else { format!("{name}(") }
            }
        }
    }
}

pub(super) fn generate(random: &mut Random, program: &mut Program) {
    let mut generator = Generator { random, program, aggregates: Vec::new() };
    (0..AGGREGATES).for_each(|_| generator.add_aggregate());
    (0..FUNCTIONS).for_each(|number| generator.add_call(number));
}
