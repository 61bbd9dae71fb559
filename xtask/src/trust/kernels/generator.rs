//! Random kernels without races or undefined behaviour, whose threads part and meet in every way.
//!
//! `test_data/support/kernels/data.h` has what they read and write. A variable `v_TYPE` may differ among the threads,
//! and `u_TYPE` never does. Expressions have no effects, so their order does not matter.

mod control;
mod cooperation;
mod expressions;
mod statements;
mod vectors;

use crate::trust::random::Random;

const OTHER_TYPES: [&str; 8] = ["i8", "u8", "i16", "u16", "i64", "u64", "f32", "f64"];
/// Each pair has one size, since PoCL compiles a kernel again for another.
const SHAPES: [[[u32; 3]; 2]; 7] = [
    [[64, 1, 1], [16, 2, 2]],
    [[64, 1, 1], [8, 8, 1]],
    [[96, 1, 1], [16, 3, 2]],
    [[32, 1, 1], [4, 4, 2]],
    [[40, 1, 1], [8, 5, 1]],
    [[72, 1, 1], [24, 3, 1]],
    [[13, 5, 1], [65, 1, 1]],
];
const KERNEL_STATEMENTS: usize = 28;
const FUNCTION_STATEMENTS: usize = 5;

pub struct Program {
    pub text: String,
    /// The six sizes of the blocks in its two launches, as a host takes them.
    pub shapes: String,
}

pub struct Limits {
    /// Whether it must compile as OpenCL C too.
    pub is_portable: bool,
    /// The sanitizer lets a thread miss a barrier only by returning.
    pub is_sanitized: bool,
}

/// The threads that are sure to come to a point, unless they have ended.
#[derive(Clone, PartialEq, Eq)]
enum Company {
    Block,
    /// The lanes in this mask.
    Warp(String),
    Alone,
}

/// What one program uses. Each changes how the whole kernel is compiled, so none is in all.
struct Features {
    /// Otherwise it is OpenCL C too.
    is_cuda_only: bool,
    barriers: bool,
    warp_functions: bool,
    /// Whether threads may end early.
    exits: bool,
    /// Whether they may do so by a jump to the end, which stores their results.
    jumps_to_end: bool,
    /// Whether uniform values may come from memory, which hides that they are.
    uniform_loads: bool,
    restrict: bool,
    volatile: bool,
    /// Recursion, function pointers, locks and jumps into loops, which lanes cannot run.
    oddities: bool,
    writes_arguments: bool,
    whole_warps: bool,
}

struct Function {
    name: String,
    /// What it needs of its callers.
    company: Company,
    result: &'static str,
    is_restrict: bool,
}

/// A loop's counter, from 0 to less than 128.
#[derive(Clone)]
struct Counter {
    name: String,
    varies: bool,
}

struct Generator {
    random: Random,
    has: Features,
    types: Vec<&'static str>,
    functions: Vec<Function>,
    /// How many more statements the function may get.
    budget: usize,
    names: usize,
    company: Company,
    counters: Vec<Counter>,
    /// The company of the innermost loop's body.
    in_loop: Option<Company>,
    /// That of the function's body, unless it is the kernel.
    in_function: Option<Company>,
}

pub fn generate(seed: u64, Limits { is_portable: portable, is_sanitized }: Limits) -> Program {
    let mut random = Random(seed);
    let mut shapes = random.pick(&SHAPES);
    if portable {
        shapes = [random.pick(&shapes); 2];
    }
    let barriers = random.percent(65);
    let has = Features {
        is_cuda_only: !portable,
        barriers,
        warp_functions: !portable && random.percent(55),
        exits: !(portable && barriers) && random.percent(30),
        jumps_to_end: !(is_sanitized && barriers),
        uniform_loads: random.percent(35),
        restrict: random.percent(50),
        volatile: random.percent(15),
        oddities: random.percent(15),
        writes_arguments: random.percent(10),
        whole_warps: shapes[0].iter().product::<u32>().is_multiple_of(32),
    };
    let mut types = vec!["i32", "u32", random.pick(&OTHER_TYPES), random.pick(&OTHER_TYPES)];
    types.dedup();
    let mut generator = Generator {
        random,
        has,
        types,
        functions: Vec::new(),
        budget: 0,
        names: 0,
        company: Company::Block,
        counters: Vec::new(),
        in_loop: None,
        in_function: None,
    };
    let functions: String = (0..generator.random.below(3)).map(|_| generator.function()).collect();
    let shapes = shapes.as_flattened().iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    let text = format!("// Blocks: {shapes}\n#include \"device.h\"\n{functions}{}", generator.kernel());
    Program { text, shapes }
}

impl Generator {
    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn for_each_type(&self, text: &str) -> String {
        self.types.iter().map(|ty| text.replace('$', ty) + "\n").collect()
    }

    /// The parameters that all functions have.
    fn pointers(&self) -> String {
        let restrict = if self.has.restrict { "__restrict__" } else { "" };
        format!("GLOBAL const Input *{restrict} in, GLOBAL Output *{restrict} out, GLOBAL Output *alias")
    }

    /// `x` is an index below 512, and `p` points to eight words of the thread's own.
    fn variables(&self, uniform: &str) -> String {
        let typed = format!("$ v_$ = in->table_$[id], u_$ = {uniform}, local_$[8] = {{0}};");
        format!("int x = id;\nMixed mixed = {{0}};\n{}", self.for_each_type(&typed))
    }

    fn body(&mut self, budget: usize, depth: usize) -> String {
        self.budget = budget;
        std::iter::from_fn(|| (self.budget > 0).then(|| self.statement(depth) + "\n")).collect()
    }

    fn function(&mut self) -> String {
        let company = match self.random.below(3) {
            0 if self.has.barriers => Company::Block,
            1 if self.has.warp_functions => Company::Warp("mask".into()),
            _ => Company::Alone,
        };
        let (name, result, is_restrict) = (self.name("f"), self.any_type(), self.random.percent(40));
        (self.company, self.in_function) = (company.clone(), Some(company.clone()));
        let mut body = self.body(FUNCTION_STATEMENTS, 2);
        if self.has.oddities && self.has.is_cuda_only && self.random.percent(50) {
            body += &format!(
                "if (depth > 0) v_{result} = {name}(in, out, alias, s, tile, n, mask, depth - 1, p, v_u32, mixed);\n"
            );
        }
        let returned = self.value(result, 2, true);
        let head = format!(
            "__device__ {} {result} {name}({}, LOCAL Shared *s, LOCAL u32 *tile, int n, u32 mask, int depth, u32 *{} given, u32 a, Mixed m)",
            self.random.pick(&["", "", "", "inline", "__attribute__((noinline))"]),
            self.pointers(),
            if is_restrict { "__restrict__" } else { "" }
        );
        let variables = self.variables("($)n");
        self.functions.push(Function { name, company, result, is_restrict });
        format!(
            "{head} {{\nINDICES\n{variables}u32 *p = given;\nv_u32 ^= a;\nmixed = m;\n{body}end:\n\
             given[0] += v_u32 + v_i32;\nreturn {returned};\n}}\n"
        )
    }

    fn kernel(&mut self) -> String {
        (self.company, self.in_function) = (Company::Block, None);
        let (body, mut variables) = (self.body(KERNEL_STATEMENTS, 3), self.variables("arguments.given_$"));
        let mut results = self.for_each_type("out->row_$[id] = v_$, out->column_$[7][id] = u_$;");
        results += "out->row_Mixed[id] = mixed;\n";
        let (shared, totals) = match self.has.barriers {
            true if self.has.is_cuda_only && self.random.percent(30) => {
                ("DYNAMIC_SHARED\nCLEAR_SHARED", "READ_TOTALS")
            }
            true => ("STATIC_SHARED\nCLEAR_SHARED", "READ_TOTALS"),
            false => ("NO_SHARED", ""),
        };
        variables += "u32 *p = out->own_u32[id];\n";
        format!(
            "KERNEL test({}, Arguments arguments, int n) {{\nINDICES\n{shared}\n{variables}{body}{totals}\nend:\n{results}}}\n",
            self.pointers()
        )
    }
}
