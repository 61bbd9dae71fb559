//! Types and names as clang writes them in messages.

use std::cell::{Cell, RefCell};

use kernc_source::Db;
use rustc_hash::FxHashMap;

use crate::decls::{function_naming, naming};
use crate::limits::is_abandoned;
use crate::model::*;

/// After so many specializations and function types, one that comes again is only referred to.
const MAX_REPEATED: u32 = 512;

/// The C name, and OpenCL C's.
fn number_names(number: Arithmetic) -> (&'static str, &'static str) {
    use Arithmetic::*;
    let same = |name| (name, name);
    match number {
        Bool => same("bool"),
        Char => same("char"),
        SChar => ("signed char", "char"),
        UChar => ("unsigned char", "uchar"),
        Short => same("short"),
        UShort => ("unsigned short", "ushort"),
        Int => same("int"),
        UInt => ("unsigned int", "uint"),
        Long => same("long"),
        ULong => ("unsigned long", "ulong"),
        LongLong => same("long long"),
        ULongLong => same("unsigned long long"),
        Int128 => same("__int128"),
        UInt128 => same("unsigned __int128"),
        WChar => same("wchar_t"),
        Char16 => same("char16_t"),
        Char32 => same("char32_t"),
        Half => same("half"),
        Float => same("float"),
        Double => same("double"),
        LongDouble => same("long double"),
    }
}

/// A kernel parameter's type, as `clGetKernelArgInfo` reports it.
pub(crate) fn opencl_name(db: &dyn Db, ty: Ty) -> String {
    match *ty.kind() {
        TyKind::Pointer(to) => opencl_name(db, to) + "*",
        TyKind::Pipe(packet, _) => opencl_name(db, packet),
        TyKind::Opaque(opaque) => format!("{}_t", opaque.name()),
        TyKind::Number(number) => number_names(number).1.into(),
        _ => ty.unqualified().display(db),
    }
}

pub(crate) fn qualifier_words(qualifiers: Qualifiers) -> String {
    let word = |(name, flag): (&str, Qualifiers)| {
        format!("{}{}", if CV.contains(flag) { "" } else { "__" }, name.to_lowercase())
    };
    qualifiers.iter_names().map(word).collect::<Vec<_>>().join(" ")
}

pub(crate) fn join(left: &str, right: &str) -> String {
    if left.is_empty() || right.is_empty() { format!("{left}{right}") } else { format!("{left} {right}") }
}

/// Writes one text. That stays short even for a type that doubles at each level, and tells it from any other.
struct Writer<'db> {
    db: &'db dyn Db,
    written: Cell<u32>,
    numbers: RefCell<FxHashMap<Ty, u32>>,
}

impl<'db> Writer<'db> {
    fn new(db: &'db dyn Db) -> Self {
        Self { db, written: Cell::new(0), numbers: RefCell::default() }
    }

    /// The number that stands for a type, if it is not to be written again.
    fn repetition(&self, ty: Ty) -> Option<u32> {
        if ty.as_function().is_none() && !ty.as_class().is_some_and(Entity::is_instantiated) {
            return None;
        }
        let number = self.written.replace(self.written.get() + 1).checked_sub(MAX_REPEATED)?;
        Some(*self.numbers.borrow_mut().entry(ty).or_insert(number)).filter(|&first| first != number)
    }

    fn ty(&self, ty: Ty) -> String {
        self.declaration(ty, String::new())
    }

    fn declaration(&self, ty: Ty, declarator: String) -> String {
        // Each level would describe a deeper type.
        if is_abandoned() {
            return join("...", &declarator);
        }
        if let Some(number) = self.repetition(ty) {
            return join(&format!("(repeated type {number})"), &declarator);
        }
        let qualifiers = qualifier_words(ty.qualifiers);
        let indirect = |to: Ty, sign: &str| {
            let inner = format!("{sign}{}", join(&qualifiers, &declarator));
            self.declaration(
                to,
                if to.is_array() || to.as_function().is_some() { format!("({inner})") } else { inner },
            )
        };
        let name = match ty.kind() {
            TyKind::Pointer(to) if let TyKind::Block { signature, .. } = *to.kind() => {
                return indirect(signature, "^");
            }
            TyKind::Pointer(to) => return indirect(*to, "*"),
            TyKind::MemberPointer { class, to } => {
                return indirect(*to, &format!("{}::*", self.ty(*class)));
            }
            TyKind::Block { signature, .. } => return indirect(*signature, "^"),
            TyKind::Reference { to, rvalue } => return indirect(*to, if *rvalue { "&&" } else { "&" }),
            TyKind::Array(element, length) => {
                return self.declaration(
                    *element,
                    format!("{declarator}[{}]", length.map_or(String::new(), |n| n.to_string())),
                );
            }
            TyKind::VariableArray(element, _) => {
                return self.declaration(*element, format!("{declarator}[*]"));
            }
            TyKind::ParamArray(element, index) => {
                return self.declaration(*element, format!("{declarator}[N{index}]"));
            }
            TyKind::Function(function) => {
                let params = function
                    .params
                    .iter()
                    .map(|param| self.ty(*param))
                    .chain(function.variadic.then(|| "...".into()));
                let call = format!("{declarator}({})", params.collect::<Vec<_>>().join(", "));
                let reference = function.ref_qualifier.map_or("", |rvalue| if rvalue { "&&" } else { "&" });
                let suffixes = [
                    &qualifier_words(function.qualifiers)[..],
                    reference,
                    if function.noexcept { "noexcept" } else { "" },
                ];
                return self.declaration(
                    function.result,
                    suffixes.into_iter().fold(call, |text, suffix| join(&text, suffix)),
                );
            }
            TyKind::Error => "<error>".into(),
            TyKind::Void => "void".into(),
            TyKind::Nullptr => "std::nullptr_t".into(),
            TyKind::Number(number) => number_names(*number).0.into(),
            TyKind::Vector(element, lanes) => format!("{}{lanes}", number_names(*element).1),
            TyKind::Opaque(opaque) => {
                let access = opaque.access().map(|access| format!("__{}", access.name()));
                join(&access.unwrap_or_default(), &format!("{}_t", opaque.name()))
            }
            TyKind::Pipe(packet, access) => format!("{} pipe {}", access.name(), self.ty(*packet)),
            TyKind::Atomic(number) => format!("atomic_{}", number_names(*number).1),
            TyKind::Complex(number) => format!("_Complex {}", number_names(*number).0),
            TyKind::VaList => "__va_list_tag".into(),
            TyKind::Class(entity) | TyKind::Enum(entity) => self.tag(*entity),
            TyKind::Auto { decltype } => if *decltype { "decltype(auto)" } else { "auto" }.into(),
            TyKind::Param(index) => format!("T{index}"),
            TyKind::ParamSpecialization(index, args) => format!("T{index}{}", self.args(args)),
            TyKind::Member(owner, name) => format!("{}::{name}", self.ty(*owner)),
            TyKind::Dependent(formula) => formula.spelling.to_string(),
            TyKind::Expansion(pattern) => self.ty(*pattern) + "...",
        };
        let separator = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        format!("{}{separator}{declarator}", join(&qualifiers, &name))
    }

    /// C needs the key to name a class or an enum.
    fn tag(&self, tag: Entity) -> String {
        let decl = tag.decl(self.db);
        let key = match decl.kind {
            _ if tag.dialect().is_cxx() || decl.name.is_none() => "",
            kernc_hir::DeclKind::Class { key, .. } => key.keyword(),
            _ => "enum",
        };
        join(key, &self.entity(tag))
    }

    fn args(&self, args: &[Arg]) -> String {
        format!("<{}>", self.arg(&Arg::Pack(args.into())))
    }

    fn arg(&self, arg: &Arg) -> String {
        match arg {
            Arg::Type(ty) => self.ty(*ty),
            Arg::Int(value, ty) if ty.as_number() == Some(Arithmetic::Bool) => (*value != 0).to_string(),
            Arg::Int(value, ty) if ty.is_enum() => format!("({}){value}", self.ty(*ty)),
            Arg::Int(value, _) => value.to_string(),
            Arg::Constant(value, ty) => match (
                value.pointers.first().map(|pointer| pointer.target),
                crate::pointed_field(self.db, *value, *ty),
            ) {
                (Some(Addressable::Function(function)), _) => format!("&{}", self.function(function)),
                (Some(Addressable::Variable(variable)), _) => {
                    format!(
                        "&{}",
                        self.entity(Function::intern(FunctionData::Initializer(variable)).entity())
                    )
                }
                (_, Some(field)) => format!("&{}", self.entity(field)),
                _ => "nullptr".into(),
            },
            Arg::Overloads(functions, _) => self.function(functions[0]),
            Arg::Template(template) => self.entity(*template),
            Arg::Pack(args) => args
                .iter()
                .map(|arg| self.arg(arg))
                .filter(|text| !text.is_empty())
                .collect::<Vec<_>>()
                .join(", "),
            Arg::Param(index) => format!("N{index}"),
            Arg::Dependent(formula) => formula.spelling.to_string(),
            Arg::Expansion(pattern) => self.arg(pattern) + "...",
        }
    }

    fn naming(&self, naming: &Naming) -> String {
        let prefix = match naming.parent {
            Parent::Namespace(namespace) => namespace.display(),
            Parent::Class(class) => self.entity(class),
            Parent::Function(_) => String::new(),
        };
        let args = naming.args.as_ref().map(|args| self.args(args)).unwrap_or_default();
        format!("{prefix}{}{}{args}", if prefix.is_empty() { "" } else { "::" }, naming.unqualified(self.db))
    }

    fn entity(&self, entity: Entity) -> String {
        self.naming(&naming(self.db, entity))
    }

    fn function(&self, function: Function) -> String {
        self.naming(&function_naming(self.db, function))
    }
}

pub(crate) fn args_text(db: &dyn Db, args: &[Arg]) -> String {
    Writer::new(db).args(args)
}

impl Ty {
    pub fn display(self, db: &dyn Db) -> String {
        Writer::new(db).ty(self)
    }

    /// The declaration of `declarator` with this type.
    pub(crate) fn declaration(self, db: &dyn Db, declarator: String) -> String {
        Writer::new(db).declaration(self, declarator)
    }
}

impl Arg {
    pub(crate) fn display(&self, db: &dyn Db) -> String {
        Writer::new(db).arg(self)
    }
}

impl Namespace {
    pub(crate) fn display(self) -> String {
        let name = |namespace: Namespace| match *namespace {
            NamespaceData::Global => None,
            NamespaceData::Nested { name, .. } => {
                Some(name.map_or("(anonymous namespace)", |name| name.as_str()))
            }
        };
        let mut names: Vec<_> = self.ancestors().filter_map(name).collect();
        names.reverse();
        names.join("::")
    }
}

impl Naming {
    pub(crate) fn display(&self, db: &dyn Db) -> String {
        Writer::new(db).naming(self)
    }

    /// Without its parent and its arguments.
    pub(crate) fn unqualified(&self, db: &dyn Db) -> String {
        let class = if let Parent::Class(class) = self.parent { class.decl(db).identifier() } else { None };
        let class = class.map_or("(unnamed)", |name| name.as_str());
        match self.name {
            Name::Identifier(name) => match name.as_str().strip_prefix("operator") {
                Some(word @ ("new" | "new[]" | "delete" | "delete[]")) => format!("operator {word}"),
                _ => name.to_string(),
            },
            Name::Constructor => class.into(),
            Name::Destructor => format!("~{class}"),
            Name::Conversion(to) => format!("operator {}", to.display(db)),
            Name::Unnamed(_) => "(unnamed)".into(),
            Name::Closure(..) => "(lambda)".into(),
        }
    }
}

impl Entity {
    pub(crate) fn display(self, db: &dyn Db) -> String {
        Writer::new(db).entity(self)
    }
}

/// A function's qualified name, for messages.
pub fn function_name(db: &dyn Db, function: Function) -> String {
    Writer::new(db).function(function)
}
