//! Attributes, from one table: what each applies to, how many arguments it takes, and its effect.

use kernc_hir::{self as hir, DeclKind, ExprKind as Syntax, TemplateArg};
use kernc_intern::Symbol;
use kernc_source::{Db, Warning};

use crate::checker::{Checked, Checker, cyclic};
use crate::model::*;
use crate::names::{Binding, Resolved, Want};

const MAX_ALIGNMENT: i128 = 1 << 28;
/// As in clang, these are ignored with a warning where they do not apply.
const CUDA_ATTRIBUTES: [&str; 7] =
    ["constant", "device", "global", "host", "launch_bounds", "maxnreg", "shared"];
const INCOMPATIBLE: [[&str; 2]; 6] = [
    ["launch_bounds", "maxnreg"],
    ["global", "device"],
    ["global", "host"],
    ["shared", "constant"],
    ["managed", "shared"],
    ["managed", "constant"],
];
/// Of a constructor or destructor that states none: after all that do.
pub(crate) const DEFAULT_PRIORITY: i128 = 65536;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Subject: u8 {
        const FUNCTION = 1;
        const VARIABLE = 1 << 1;
        const FIELD = 1 << 2;
        const PARAMETER = 1 << 3;
        const TYPEDEF = 1 << 4;
        const TAG = 1 << 5;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attributes {
    pub aligned: Option<u32>,
    pub packed: bool,
    pub inlining: Inlining,
    pub noreturn: bool,
    pub weak: bool,
    pub used: bool,
    pub managed: bool,
    /// CUDA's `__constant__`.
    pub in_constant_bank: bool,
    pub gnu_inline: bool,
    /// The priority.
    pub constructor: Option<i128>,
    pub destructor: Option<i128>,
    pub init_priority: Option<i128>,
    pub label: Option<Symbol>,
    pub section: Option<Symbol>,
    /// The link name that this is another name for, or with `weakref` a weak reference to.
    pub alias: Option<Symbol>,
    pub weakref: bool,
    /// The function that each use of this variable calls instead.
    pub computed_by: Option<Entity>,
    /// `__block`.
    pub is_shared_with_blocks: bool,
    pub is_kernel: bool,
    pub required_group_size: Option<[u32; 3]>,
    pub group_size_hint: Option<[u32; 3]>,
    pub vector_type_hint: Option<Ty>,
    pub max_threads: Option<u32>,
    pub min_blocks: Option<u32>,
    pub max_registers: Option<u32>,
}

impl Attributes {
    /// The link name, if they state it.
    pub fn link_name(&self) -> Option<Symbol> {
        self.alias.filter(|_| self.weakref).or(self.label)
    }

    /// Adds those of another declaration of the same entity.
    pub fn merge(&mut self, other: &Self) {
        self.aligned = self.aligned.max(other.aligned);
        if other.inlining != Inlining::Allowed {
            self.inlining = other.inlining;
        }
        self.noreturn |= other.noreturn;
        self.weak |= other.weak;
        self.managed |= other.managed;
        self.in_constant_bank |= other.in_constant_bank;
        self.used |= other.used;
        self.gnu_inline |= other.gnu_inline;
        self.is_kernel |= other.is_kernel;
        self.constructor = self.constructor.or(other.constructor);
        self.destructor = self.destructor.or(other.destructor);
        self.init_priority = self.init_priority.or(other.init_priority);
        self.label = self.label.or(other.label);
        self.section = self.section.or(other.section);
        self.alias = self.alias.or(other.alias);
        self.weakref |= other.weakref;
        self.required_group_size = self.required_group_size.or(other.required_group_size);
        self.group_size_hint = self.group_size_hint.or(other.group_size_hint);
        self.vector_type_hint = self.vector_type_hint.or(other.vector_type_hint);
        self.max_threads = self.max_threads.or(other.max_threads);
        self.min_blocks = self.min_blocks.or(other.min_blocks);
        self.max_registers = self.max_registers.or(other.max_registers);
    }
}

type Effect = fn(&mut Checker<'_>, &hir::Attribute, &mut Attributes);

struct Rule {
    subjects: Subject,
    args: std::ops::RangeInclusive<usize>,
    effect: Effect,
}

/// For those that are read where they matter: in types, in targets and in storage.
const READ_ELSEWHERE: Effect = |_, _, _| {};

/// `None` for the attributes that are only hints.
fn rule(name: &str, subject: Subject) -> Option<Rule> {
    let (function, variable) = (Subject::FUNCTION, Subject::VARIABLE);
    let rule = |subjects, args, effect: Effect| Some(Rule { subjects, args, effect });
    match name {
        "aligned" => rule(Subject::all(), 0..=1, |cx, attribute, all| {
            all.aligned = all.aligned.max(cx.alignment_argument(attribute))
        }),
        "packed" => rule(Subject::all(), 0..=0, |_, _, all| all.packed = true),
        "always_inline" => rule(function, 0..=0, |_, _, all| all.inlining = Inlining::Always),
        "noinline" => rule(function, 0..=0, |_, _, all| all.inlining = Inlining::Never),
        "noreturn" => rule(Subject::all(), 0..=0, |_, _, all| all.noreturn = true),
        "weak" => rule(function | variable, 0..=0, |_, _, all| all.weak = true),
        "used" => rule(Subject::all(), 0..=0, |_, _, all| all.used = true),
        "gnu_inline" => rule(function, 0..=0, |_, _, all| all.gnu_inline = true),
        "constructor" => rule(function, 0..=1, |cx, attribute, all| all.constructor = cx.priority(attribute)),
        "destructor" => rule(function, 0..=1, |cx, attribute, all| all.destructor = cx.priority(attribute)),
        "asm" => rule(function | variable, 1..=1, |cx, attribute, all| all.label = cx.label(attribute)),
        "section" => rule(function | variable, 1..=1, |cx, attribute, all| all.section = cx.label(attribute)),
        "alias" => rule(function | variable, 1..=1, |cx, attribute, all| all.alias = cx.label(attribute)),
        "weakref" => rule(function | variable, 0..=1, |cx, attribute, all| {
            all.weakref = true;
            if !attribute.args.is_empty() {
                all.alias = cx.label(attribute);
            }
        }),
        "init_priority" => {
            rule(variable, 1..=1, |cx, attribute, all| all.init_priority = cx.priority(attribute))
        }
        "cleanup" => rule(variable, 1..=1, READ_ELSEWHERE),
        "computed_by" => {
            rule(variable, 1..=1, |cx, attribute, all| all.computed_by = cx.function_argument(attribute))
        }
        "kernel" => rule(function, 0..=0, |_, _, all| all.is_kernel = true),
        "reqd_work_group_size" => {
            rule(function, 3..=3, |cx, attribute, all| all.required_group_size = cx.sizes(attribute))
        }
        "work_group_size_hint" => {
            rule(function, 3..=3, |cx, attribute, all| all.group_size_hint = cx.sizes(attribute))
        }
        "vec_type_hint" => {
            rule(function, 1..=1, |cx, attribute, all| all.vector_type_hint = cx.vector_hint(attribute))
        }
        "launch_bounds" => rule(function, 1..=3, |cx, attribute, all| {
            [all.max_threads, all.min_blocks] = cx.launch_bounds(attribute);
        }),
        "maxnreg" => {
            rule(function, 1..=1, |cx, attribute, all| all.max_registers = cx.positive_argument(attribute, 0))
        }
        "global" | "host" => rule(function, 0..=0, READ_ELSEWHERE),
        "device" => rule(function | variable, 0..=0, READ_ELSEWHERE),
        "managed" => rule(variable, 0..=0, |_, _, all| all.managed = true),
        "constant" => rule(variable, 0..=0, |_, _, all| all.in_constant_bank = true),
        "shared" => rule(variable, 0..=0, READ_ELSEWHERE),
        "ext_vector_type" | "mode" => rule(Subject::all(), 1..=1, READ_ELSEWHERE),
        "read_only" | "write_only" | "read_write" => {
            rule(Subject::PARAMETER | Subject::TYPEDEF, 0..=0, READ_ELSEWHERE)
        }
        "no_unique_address" => rule(Subject::all(), 0..=0, READ_ELSEWHERE),
        // The C library's are known by their names.
        "returns_twice" => rule(Subject::all(), 0..=0, |cx, attribute, _| {
            if cx.source.item.is_user() {
                cx.unsupported(attribute.pos, "the 'returns_twice' attribute is");
            }
        }),
        "convergent" => rule(Subject::all(), 0..=0, |_, _, _| {}),
        "nosvm" if subject != Subject::FUNCTION => rule(Subject::all(), 0..=0, |cx, attribute, _| {
            if cx.dialect.is_opencl() && !cx.dialect.is_opencl_2() {
                cx.error(attribute.pos, "attribute 'nosvm' requires OpenCL C 2.0");
            }
        }),
        "blocks" => rule(Subject::all(), 0..=1, |cx, attribute, all| {
            all.is_shared_with_blocks = true;
            if cx.dialect.is_opencl() || cx.function.is_none() {
                cx.error(attribute.pos, "the __block storage type is not permitted");
            }
        }),
        "address_space"
        | "intel_reqd_sub_group_size"
        | "cluster_dims"
        | "hardbool"
        | "ifunc"
        | "interrupt"
        | "no_caller_saved_registers"
        | "symver"
        | "ms_abi"
        | "ms_struct"
        | "naked"
        | "scalar_storage_order"
        | "property"
        | "thread"
        | "vector_size" => rule(Subject::all(), 0..=usize::MAX, |cx, attribute, _| {
            cx.unsupported(attribute.pos, &format!("the '{}' attribute is", attribute.name));
        }),
        _ => None,
    }
}

fn describe(subjects: Subject) -> String {
    let words = ["functions", "variables", "fields", "parameters", "typedefs", "classes"];
    let named: Vec<_> = Subject::all()
        .iter()
        .zip(words)
        .filter(|(one, _)| subjects.contains(*one))
        .map(|(_, word)| word)
        .collect();
    named.join(" and ")
}

/// The attributes of one declaration, with its parameters' checked too.
#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn validate_attributes(db: &dyn Db, entity: Entity, _: ()) -> Checked<Attributes> {
    let mut cx = Checker::of(db, entity);
    let (tree, decl) = (cx.tree, entity.decl(db));
    let function = decl.function_type(tree);
    let subject = match decl.kind {
        DeclKind::Value { .. } if function.is_some() => Subject::FUNCTION,
        DeclKind::Value { .. } if decl.is_instance_member() => Subject::FIELD,
        // Its type may be a function's, through a typedef.
        DeclKind::Value { .. } if super::declared_type(db, entity, ()).value.as_function().is_some() => {
            Subject::FUNCTION
        }
        DeclKind::Value { .. } => Subject::VARIABLE,
        DeclKind::Typedef(_) => Subject::TYPEDEF,
        _ => Subject::TAG,
    };
    let attributes = cx.attributes(decl, subject);
    for &param in function.iter().flat_map(|function| &function.params) {
        cx.attributes(&tree[param], Subject::PARAMETER);
    }
    cx.finish(attributes)
}

impl Checker<'_> {
    pub fn attributes(&mut self, decl: &hir::Decl, subject: Subject) -> Attributes {
        let mut all = Attributes::default();
        for attribute in &decl.attributes {
            // The headers spell `__declspec(x)` as the two attributes `declspec` and `x`.
            let is_align =
                attribute.name.as_str() == "align" && decl.has_attribute(kernc_intern::sym!("declspec"));
            let Some(rule) = rule(if is_align { "aligned" } else { attribute.name.as_str() }, subject) else {
                continue;
            };
            let (name, pos) = (attribute.spelling, attribute.pos);
            if !rule.subjects.contains(subject) {
                let message = format!("'{name}' attribute only applies to {}", describe(rule.subjects));
                if CUDA_ATTRIBUTES.contains(&attribute.name.as_str()) {
                    self.warn(Warning::Attributes, pos, message)
                } else {
                    self.error(pos, message)
                }
            } else if attribute.is_malformed {
                self.error(pos, format!("the arguments of the '{name}' attribute are no expressions"));
            } else if !rule.args.contains(&attribute.args.len()) {
                self.error(pos, format!("'{name}' attribute cannot take {} arguments", attribute.args.len()));
            } else {
                (rule.effect)(self, attribute, &mut all);
            }
        }
        self.check_access_qualifiers(decl);
        for pair in INCOMPATIBLE.iter().filter(|_| decl.attributes.len() > 1) {
            let find = |name| decl.attributes.iter().find(|attribute| attribute.name.as_str() == name);
            if let [Some(first), Some(second)] = pair.map(find) {
                self.error(
                    first.pos.max(second.pos),
                    format!("'{}' and '{}' attributes are not compatible", pair[0], pair[1]),
                );
            }
        }
        let is_for_kernels = |attribute: &&hir::Attribute| {
            matches!(
                attribute.name.as_str(),
                "reqd_work_group_size" | "work_group_size_hint" | "vec_type_hint"
            )
        };
        if let Some(attribute) = decl
            .attributes
            .iter()
            .find(is_for_kernels)
            .filter(|_| subject == Subject::FUNCTION && !all.is_kernel)
        {
            self.error(
                attribute.pos,
                format!(
                    "attribute '{}' can only be applied to an OpenCL kernel function",
                    attribute.spelling
                ),
            );
        }
        all
    }

    /// Those on statements are all hints, but one has rules.
    pub fn check_statement_attribute(&mut self, attribute: &hir::Attribute, statement: hir::StmtId) {
        let is_loop =
            matches!(self.tree[statement].kind, hir::StmtKind::Loop { .. } | hir::StmtKind::DoWhile { .. });
        let problem = match attribute.args.len() {
            _ if attribute.name.as_str() != "opencl_unroll_hint" => return,
            _ if !is_loop => "only applies to loops",
            2.. => "takes no more than 1 argument",
            1 if self.int_argument(attribute, 0).is_some_and(|count| count <= 0) => {
                "requires a positive integer constant"
            }
            _ => return,
        };
        self.error(attribute.pos, format!("'{}' attribute {problem}", attribute.spelling));
    }

    pub fn int_argument(&mut self, attribute: &hir::Attribute, index: usize) -> Option<i128> {
        match attribute.args.get(index) {
            Some(&TemplateArg::Expr(expr)) if self.dependent_value(expr).is_some() => {}
            Some(&TemplateArg::Expr(expr)) => return self.constant_int(expr),
            _ => self.error(
                attribute.pos,
                format!("'{}' attribute requires an integer constant", attribute.spelling),
            ),
        }
        None
    }

    /// The most threads in a block, and the fewest blocks on a multiprocessor. Only a positive bound counts.
    fn launch_bounds(&mut self, attribute: &hir::Attribute) -> [Option<u32>; 2] {
        let bounds: Vec<_> =
            (0..attribute.args.len()).map(|index| self.int_argument(attribute, index)).collect();
        if bounds.iter().flatten().any(|&bound| bound > u32::MAX.into()) {
            self.error(attribute.pos, "a launch bound must fit a 32-bit unsigned integer");
        }
        [0, 1].map(|index| u32::try_from((*bounds.get(index)?)?).ok().filter(|&bound| bound > 0))
    }

    fn priority(&mut self, attribute: &hir::Attribute) -> Option<i128> {
        if attribute.args.is_empty() { Some(DEFAULT_PRIORITY) } else { self.int_argument(attribute, 0) }
    }

    pub(super) fn alignment_argument(&mut self, attribute: &hir::Attribute) -> Option<u32> {
        let align = match attribute.args.first() {
            None => 16,
            Some(&TemplateArg::Type(written)) => {
                let types = self.resolve_types(written);
                let align = |ty| {
                    self.require_complete(ty, "the operand of 'alignas'", attribute.pos)
                        .then(|| self.written_alignment(written, ty))
                };
                types.into_iter().filter_map(align).max()?.into()
            }
            Some(&TemplateArg::Expr(pack)) if let Syntax::Pack(pattern) = self.tree[pack].kind => {
                let each = self.expand(attribute.pos, |cx| cx.constant_int(pattern));
                each.into_iter().filter_map(|(align, _)| align).max().filter(|&align| align != 0)?
            }
            Some(TemplateArg::Expr(_)) => self.int_argument(attribute, 0).filter(|&align| align != 0)?,
        };
        if align.count_ones() != 1 || align > MAX_ALIGNMENT {
            self.error(
                attribute.pos,
                format!("requested alignment is not a power of 2 of at most {MAX_ALIGNMENT}"),
            );
            return None;
        }
        Some(align as u32)
    }

    fn sizes(&mut self, attribute: &hir::Attribute) -> Option<[u32; 3]> {
        let mut size = |index| self.positive_argument(attribute, index);
        Some([size(0)?, size(1)?, size(2)?])
    }

    fn positive_argument(&mut self, attribute: &hir::Attribute, index: usize) -> Option<u32> {
        let value = u32::try_from(self.int_argument(attribute, index)?).ok().filter(|&value| value > 0);
        if value.is_none() {
            self.error(attribute.pos, format!("'{}' attribute must be greater than 0", attribute.spelling));
        }
        value
    }

    fn vector_hint(&mut self, attribute: &hir::Attribute) -> Option<Ty> {
        let ty = if let TemplateArg::Type(written) = attribute.args[0] {
            self.resolve_type(written)
        } else {
            Ty::void()
        };
        let is_valid = matches!(ty.kind(), TyKind::Number(_) | TyKind::Vector(..))
            && ty.as_number() != Some(Arithmetic::Bool);
        if !is_valid && !ty.is_error() {
            self.error(
                attribute.pos,
                "'vec_type_hint' attribute requires a vector or a vectorizable scalar type",
            );
        }
        is_valid.then_some(ty)
    }

    fn label(&mut self, attribute: &hir::Attribute) -> Option<Symbol> {
        let label =
            if let TemplateArg::Expr(expr) = attribute.args[0] { self.string_text(expr) } else { None };
        if label.is_none() {
            self.error(attribute.pos, format!("expected a string literal in '{}'", attribute.name));
        }
        label.map(|label| Symbol::new(&label))
    }

    pub fn function_argument(&mut self, attribute: &hir::Attribute) -> Option<Entity> {
        if let TemplateArg::Expr(expr) = attribute.args[0]
            && let Syntax::Name(path) = &self.tree[expr].kind
            && let Resolved::Found(found) = self.resolve_path(path, Want::Any)
            && let Some(&Binding::Function(function)) = found.first()
        {
            return Some(function);
        }
        self.error(
            attribute.pos,
            format!("'{}' attribute requires the name of a function", attribute.spelling),
        );
        None
    }
}
