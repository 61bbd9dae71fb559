//! Mangling names, with the scopes around them.

use kernc_intern::Symbol;
use kernc_sema::{
    self as sema, Arg, Arithmetic, Entity, Entry, Function, FunctionType, Name, NamespaceData, Naming,
    Parent, Ty, TyKind,
};

use super::{Component, Mangler};

/// What the last part of a function's or variable's name depends on.
#[derive(Clone, Copy, Default)]
pub(super) struct Details<'t> {
    pub tags: &'t [Symbol],
    pub is_static: bool,
    /// For a constructor or destructor around a local name, which all of its variants share.
    pub is_enclosing: bool,
    /// For an operator.
    pub is_unary: bool,
    /// The type of a member function that has a `this`.
    pub method: Option<&'static FunctionType>,
    /// For a constructor or a destructor.
    pub entry: Option<Entry>,
    /// For an inheriting constructor, the base that declares it.
    pub inherited_from: Option<Ty>,
}

pub(super) fn is_in_unnamed_namespace(parent: Parent) -> bool {
    let Parent::Namespace(namespace) = parent else { return false };
    match *namespace.data() {
        NamespaceData::Global => false,
        NamespaceData::Nested { parent, name } => {
            name.is_none() || is_in_unnamed_namespace(Parent::Namespace(parent))
        }
    }
}

fn is_std(parent: Parent) -> bool {
    let Parent::Namespace(namespace) = parent else { return false };
    matches!(*namespace.data(), NamespaceData::Nested { parent, name: Some(name) }
        if *parent.data() == NamespaceData::Global && name.as_str() == "std")
}

/// The identifier of a direct member of `std`.
fn name_in_std(naming: &Naming) -> Option<&'static str> {
    match naming.name {
        Name::Identifier(name) if is_std(naming.parent) => Some(name.as_str()),
        _ => None,
    }
}

/// Whether members of `parent` need a `<nested-name>`.
fn nests(parent: Parent) -> bool {
    match parent {
        Parent::Namespace(namespace) => *namespace.data() != NamespaceData::Global && !is_std(parent),
        Parent::Class(_) => true,
        Parent::Function(_) => false,
    }
}

pub(super) fn operator_code(tokens: &str, is_unary: bool) -> Option<&'static str> {
    Some(match tokens {
        "+" if is_unary => "ps",
        "-" if is_unary => "ng",
        "&" if is_unary => "ad",
        "*" if is_unary => "de",
        "new" => "nw",
        "new[]" => "na",
        "delete" => "dl",
        "delete[]" => "da",
        "~" => "co",
        "+" => "pl",
        "-" => "mi",
        "*" => "ml",
        "/" => "dv",
        "%" => "rm",
        "&" => "an",
        "|" => "or",
        "^" => "eo",
        "=" => "aS",
        "+=" => "pL",
        "-=" => "mI",
        "*=" => "mL",
        "/=" => "dV",
        "%=" => "rM",
        "&=" => "aN",
        "|=" => "oR",
        "^=" => "eO",
        "<<" => "ls",
        ">>" => "rs",
        "<<=" => "lS",
        ">>=" => "rS",
        "==" => "eq",
        "!=" => "ne",
        "<" => "lt",
        ">" => "gt",
        "<=" => "le",
        ">=" => "ge",
        "<=>" => "ss",
        "!" => "nt",
        "&&" => "aa",
        "||" => "oo",
        "++" => "pp",
        "--" => "mm",
        "," => "cm",
        "->*" => "pm",
        "->" => "pt",
        "()" => "cl",
        "[]" => "ix",
        _ => return None,
    })
}

impl Mangler<'_> {
    /// `<name> ::= <unscoped-name> | N [<qualifiers>] <prefix> <unqualified-name> E | <local-name>`
    pub(super) fn name(&mut self, naming: &Naming, details: Details) {
        self.scoped(naming, details, |this| this.components(naming, details));
    }

    /// Writes what goes around the parts of a name.
    /// `<local-name> ::= Z <encoding> E <name> [<discriminator>]`
    pub(super) fn scoped(&mut self, naming: &Naming, details: Details, parts: impl FnOnce(&mut Self)) {
        let local = self.local_to(naming);
        if let Some((function, _)) = local {
            self.put('Z');
            self.enclosing(function);
            self.put('E');
        }
        if nests(naming.parent) {
            self.put('N');
            if let Some(method) = details.method {
                self.cv_qualifiers(method.qualifiers);
                self.ref_qualifier(method);
            }
            parts(self);
            self.put('E');
        } else {
            parts(self);
        }
        match local.and_then(|(_, discriminator)| discriminator.checked_sub(1)) {
            Some(number @ ..10) => self.put(format_args!("_{number}")),
            Some(number) => self.put(format_args!("__{number}_")),
            None => {}
        }
    }

    /// The function that the name is inside, and the discriminator of its outermost part there.
    fn local_to(&self, naming: &Naming) -> Option<(Function, u32)> {
        match naming.parent {
            Parent::Namespace(_) => None,
            Parent::Class(class) => self.local_to(&sema::naming(self.db, class)),
            Parent::Function(function) => Some((function, naming.discriminator)),
        }
    }

    fn components(&mut self, naming: &Naming, details: Details) {
        if let Some(args) = &naming.args {
            self.template_prefix(naming, Details { is_static: false, ..details });
            self.template_args(args);
        } else {
            self.prefix(naming.parent);
            self.unqualified(naming, details);
        }
    }

    pub(super) fn template_prefix(&mut self, naming: &Naming, details: Details) {
        match name_in_std(naming) {
            Some("allocator") => self.put("Sa"),
            Some("basic_string") => self.put("Sb"),
            _ => self.substitutable(Component::Template(naming.parent, naming.name), |this| {
                this.prefix(naming.parent);
                this.unqualified(naming, details);
            }),
        }
    }

    pub(super) fn prefix(&mut self, parent: Parent) {
        match parent {
            _ if is_std(parent) => self.put("St"),
            Parent::Namespace(namespace) => {
                if let NamespaceData::Nested { parent, name } = *namespace.data() {
                    self.substitutable(Component::Namespace(namespace), |this| {
                        this.meet_tags_of(namespace);
                        this.prefix(Parent::Namespace(parent));
                        this.source_name(name.map_or("_GLOBAL__N_1", |name| name.as_str()));
                    });
                }
            }
            Parent::Class(class) => self.tag(class, TyKind::Class(class), Self::components),
            Parent::Function(_) => {}
        }
    }

    /// A class or an enum, which `write` spells out if it has no short form.
    pub(super) fn tag(&mut self, entity: Entity, ty: TyKind, write: fn(&mut Self, &Naming, Details)) {
        let naming = sema::naming(self.db, entity);
        match self.abbreviation(&naming) {
            Some(short) => self.put(short),
            None => self.substitutable(Component::Type(ty.into()), |this| {
                let tags = &sema::abi_tags(this.db, entity);
                write(this, &naming, Details { tags, ..Details::default() });
            }),
        }
    }

    /// The ABI's names for strings and streams of `char`.
    fn abbreviation(&self, naming: &Naming) -> Option<&'static str> {
        let (short, companions): (_, &[_]) = match name_in_std(naming)? {
            "basic_string" => ("Ss", &["char_traits", "allocator"]),
            "basic_istream" => ("Si", &["char_traits"]),
            "basic_ostream" => ("So", &["char_traits"]),
            "basic_iostream" => ("Sd", &["char_traits"]),
            _ => return None,
        };
        let character = [Arg::Type(Arithmetic::Char.into())];
        let rest = naming.args.as_ref()?.strip_prefix(&character)?;
        let is_companion = |(arg, &name): (&Arg, &&str)| {
            let Arg::Type(ty) = arg else { return false };
            ty.as_class().map(|class| sema::naming(self.db, class)).is_some_and(|naming| {
                name_in_std(&naming) == Some(name) && naming.args.as_deref() == Some(&character)
            })
        };
        (rest.len() == companions.len() && rest.iter().zip(companions).all(is_companion)).then_some(short)
    }

    /// `<unqualified-name>`
    fn unqualified(&mut self, naming: &Naming, details: Details) {
        match naming.name {
            Name::Identifier(name) => {
                let tokens = name.as_str().strip_prefix("operator");
                if let Some(code) = tokens.and_then(|tokens| operator_code(tokens, details.is_unary)) {
                    self.put(code);
                } else if let Some(suffix) = tokens.and_then(|tokens| tokens.strip_prefix("\"\"")) {
                    self.put("li");
                    self.source_name(suffix);
                } else {
                    if details.is_static && matches!(naming.parent, Parent::Namespace(_)) {
                        self.put('L');
                    }
                    self.source_name(name.as_str());
                }
            }
            Name::Constructor | Name::Destructor => {
                self.put(if naming.name == Name::Constructor { 'C' } else { 'D' });
                if details.inherited_from.is_some() {
                    self.put('I');
                }
                self.put(match details.entry {
                    _ if details.is_enclosing => 4,
                    Some(Entry::Deleting) => 0,
                    Some(_) => 2,
                    None => 1,
                });
                details.inherited_from.into_iter().for_each(|base| self.ty(base));
            }
            Name::Conversion(ty) => {
                self.put("cv");
                self.ty(ty);
            }
            Name::Closure(operator, index) => {
                self.put("Ul");
                operator.as_function().into_iter().for_each(|operator| self.parameters(operator));
                self.put('E');
                self.ordinal(index);
            }
            Name::Unnamed(index) => {
                self.put("Ut");
                self.ordinal(index);
            }
        }
        self.tags(details.tags);
    }
}
