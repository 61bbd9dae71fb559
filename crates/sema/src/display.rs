//! Types and names as clang writes them in messages.

use kernc_source::Db;

use crate::decls::{function_naming, naming};
use crate::model::*;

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

pub(crate) fn args_text(db: &dyn Db, args: &[Arg]) -> String {
    format!("<{}>", Arg::Pack(args.into()).display(db))
}

impl Ty {
    pub fn display(self, db: &dyn Db) -> String {
        self.declaration(db, String::new())
    }

    /// The declaration of `declarator` with this type.
    pub(crate) fn declaration(self, db: &dyn Db, declarator: String) -> String {
        let qualifiers = qualifier_words(self.qualifiers);
        let indirect = |to: Ty, sign: &str| {
            let inner = format!("{sign}{}", join(&qualifiers, &declarator));
            to.declaration(
                db,
                if to.is_array() || to.as_function().is_some() { format!("({inner})") } else { inner },
            )
        };
        let name = match self.kind() {
            TyKind::Pointer(to) if let TyKind::Block { signature, .. } = *to.kind() => {
                return indirect(signature, "^");
            }
            TyKind::Pointer(to) => return indirect(*to, "*"),
            TyKind::MemberPointer { class, to } => {
                return indirect(*to, &format!("{}::*", class.display(db)));
            }
            TyKind::Block { signature, .. } => return indirect(*signature, "^"),
            TyKind::Reference { to, rvalue } => return indirect(*to, if *rvalue { "&&" } else { "&" }),
            TyKind::Array(element, length) => {
                return element.declaration(
                    db,
                    format!("{declarator}[{}]", length.map_or(String::new(), |n| n.to_string())),
                );
            }
            TyKind::VariableArray(element, _) => return element.declaration(db, format!("{declarator}[*]")),
            TyKind::ParamArray(element, index) => {
                return element.declaration(db, format!("{declarator}[N{index}]"));
            }
            TyKind::Function(function) => {
                let params = function
                    .params
                    .iter()
                    .map(|param| param.display(db))
                    .chain(function.variadic.then(|| "...".into()));
                let call = format!("{declarator}({})", params.collect::<Vec<_>>().join(", "));
                let reference = function.ref_qualifier.map_or("", |rvalue| if rvalue { "&&" } else { "&" });
                let suffixes = [
                    &qualifier_words(function.qualifiers)[..],
                    reference,
                    if function.noexcept { "noexcept" } else { "" },
                ];
                return function
                    .result
                    .declaration(db, suffixes.into_iter().fold(call, |text, suffix| join(&text, suffix)));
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
            TyKind::Pipe(packet, access) => format!("{} pipe {}", access.name(), packet.display(db)),
            TyKind::Atomic(number) => format!("atomic_{}", number_names(*number).1),
            TyKind::Complex(number) => format!("_Complex {}", number_names(*number).0),
            TyKind::VaList => "__va_list_tag".into(),
            TyKind::Class(entity) | TyKind::Enum(entity) => tag_text(db, *entity),
            TyKind::Auto { decltype } => if *decltype { "decltype(auto)" } else { "auto" }.into(),
            TyKind::Param(index) => format!("T{index}"),
            TyKind::ParamSpecialization(index, args) => format!("T{index}{}", args_text(db, args)),
            TyKind::Member(owner, name) => format!("{}::{name}", owner.display(db)),
            TyKind::Dependent(formula) => formula.spelling.to_string(),
            TyKind::Expansion(pattern) => pattern.display(db) + "...",
        };
        let separator = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        format!("{}{separator}{declarator}", join(&qualifiers, &name))
    }
}

/// C needs the key to name a class or an enum.
fn tag_text(db: &dyn Db, tag: Entity) -> String {
    let decl = tag.decl(db);
    let key = match decl.kind {
        _ if tag.dialect().is_cxx() || decl.name.is_none() => "",
        kernc_hir::DeclKind::Class { key, .. } => key.keyword(),
        _ => "enum",
    };
    join(key, &tag.display(db))
}

impl Arg {
    pub(crate) fn display(&self, db: &dyn Db) -> String {
        match self {
            Arg::Type(ty) => ty.display(db),
            Arg::Int(value, ty) if ty.as_number() == Some(Arithmetic::Bool) => (*value != 0).to_string(),
            Arg::Int(value, ty) if ty.is_enum() => format!("({}){value}", ty.display(db)),
            Arg::Int(value, _) => value.to_string(),
            Arg::Constant(value, ty) => match (
                value.pointers.first().map(|pointer| pointer.target),
                crate::pointed_field(db, *value, *ty),
            ) {
                (Some(Addressable::Function(function)), _) => format!("&{}", function_name(db, function)),
                (Some(Addressable::Variable(variable)), _) => {
                    format!("&{}", Function::intern(FunctionData::Initializer(variable)).entity().display(db))
                }
                (_, Some(field)) => format!("&{}", field.display(db)),
                _ => "nullptr".into(),
            },
            Arg::Overloads(functions, _) => function_name(db, functions[0]),
            Arg::Template(template) => template.display(db),
            Arg::Pack(args) => args
                .iter()
                .map(|arg| arg.display(db))
                .filter(|text| !text.is_empty())
                .collect::<Vec<_>>()
                .join(", "),
            Arg::Param(index) => format!("N{index}"),
            Arg::Dependent(formula) => formula.spelling.to_string(),
            Arg::Expansion(pattern) => pattern.display(db) + "...",
        }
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
        let prefix = match self.parent {
            Parent::Namespace(namespace) => namespace.display(),
            Parent::Class(class) => class.display(db),
            Parent::Function(_) => String::new(),
        };
        let args = self.args.as_ref().map(|args| args_text(db, args)).unwrap_or_default();
        format!("{prefix}{}{}{args}", if prefix.is_empty() { "" } else { "::" }, self.unqualified(db))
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
        naming(db, self).display(db)
    }
}

/// A function's qualified name, for messages.
pub fn function_name(db: &dyn Db, function: Function) -> String {
    function_naming(db, function).display(db)
}
