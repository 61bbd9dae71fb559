//! Mangling types and template arguments.

use kernc_sema::{
    self as sema, AccessMode, AddressSpace, Arg, Arithmetic, FunctionType, Opaque, Qualifiers, Ty, TyKind,
};
use kernc_source::Mangling;

use super::names::Details;
use super::{Component, Mangler};

fn number_code(number: Arithmetic) -> &'static str {
    match number {
        Arithmetic::Bool => "b",
        Arithmetic::Char => "c",
        Arithmetic::SChar => "a",
        Arithmetic::UChar => "h",
        Arithmetic::Short => "s",
        Arithmetic::UShort => "t",
        Arithmetic::Int => "i",
        Arithmetic::UInt => "j",
        Arithmetic::Long => "l",
        Arithmetic::ULong => "m",
        Arithmetic::LongLong => "x",
        Arithmetic::ULongLong => "y",
        Arithmetic::Int128 => "n",
        Arithmetic::UInt128 => "o",
        Arithmetic::WChar => "w",
        Arithmetic::Char16 => "Ds",
        Arithmetic::Char32 => "Di",
        Arithmetic::Half => "Dh",
        Arithmetic::Float => "f",
        Arithmetic::Double => "d",
        Arithmetic::LongDouble => "e",
    }
}

/// SPIR's numbering, in which private memory is the default.
fn space_code(space: Option<AddressSpace>) -> &'static str {
    match space {
        None | Some(AddressSpace::Private) => "",
        Some(AddressSpace::Global) => "U3AS1",
        Some(AddressSpace::Constant) => "U3AS2",
        Some(AddressSpace::Local) => "U3AS3",
        Some(AddressSpace::Generic) => "U3AS4",
    }
}

impl Mangler<'_> {
    pub(super) fn ty(&mut self, ty: Ty) {
        // An array's qualifiers are written on its element. `private` has no code, but takes a number.
        let qualifiers = ty.data().qualifiers;
        if qualifiers.is_empty() {
            return self.unqualified_type(if ty.is_array() { ty } else { ty.unqualified() });
        }
        self.substitutable(Component::Type(ty.with_qualifiers(qualifiers)), |this| {
            let space = space_code(ty.address_space());
            let (before, after) = if this.mode == Mangling::Spir12 { ("", space) } else { (space, "") };
            this.put(before);
            this.cv_qualifiers(qualifiers);
            this.put(after);
            this.unqualified_type(ty.unqualified());
        });
    }

    pub(super) fn cv_qualifiers(&mut self, qualifiers: Qualifiers) {
        for (qualifier, code) in
            [(Qualifiers::RESTRICT, 'r'), (Qualifiers::VOLATILE, 'V'), (Qualifiers::CONST, 'K')]
        {
            if qualifiers.contains(qualifier) {
                self.put(code);
            }
        }
    }

    pub(super) fn ref_qualifier(&mut self, function: &FunctionType) {
        if let Some(rvalue) = function.ref_qualifier {
            self.put(if rvalue { 'O' } else { 'R' });
        }
    }

    fn unqualified_type(&mut self, ty: Ty) {
        match *ty.kind() {
            TyKind::Void | TyKind::Error => self.put('v'),
            TyKind::Nullptr => self.put("Dn"),
            TyKind::Auto { decltype } => self.put(if decltype { "Dc" } else { "Da" }),
            TyKind::Number(number) => self.put(number_code(number)),
            TyKind::Class(entity) | TyKind::Enum(entity) => self.tag(entity, ty.kind().clone(), Self::name),
            _ => self.substitutable(Component::Type(ty), |this| this.compound_type(ty)),
        }
    }

    fn compound_type(&mut self, ty: Ty) {
        let mut wrap = |code: std::fmt::Arguments<'_>, inner: Ty| {
            self.put(code);
            self.ty(inner);
        };
        match *ty.kind() {
            TyKind::Vector(number, lanes) => wrap(format_args!("Dv{lanes}_"), number.into()),
            TyKind::Block { signature, .. } => wrap(format_args!("U13block_pointer"), signature),
            TyKind::Pointer(to) if let TyKind::Block { signature, .. } = *to.kind() => {
                wrap(format_args!("U13block_pointer"), signature)
            }
            TyKind::Complex(number) => wrap(format_args!("C"), number.into()),
            TyKind::Pointer(to) => wrap(format_args!("P"), to),
            TyKind::Reference { to, rvalue: false } => wrap(format_args!("R"), to),
            TyKind::Reference { to, rvalue: true } => wrap(format_args!("O"), to),
            TyKind::Array(element, Some(length)) => wrap(format_args!("A{length}_"), element),
            TyKind::Array(element, None) | TyKind::VariableArray(element, _) => {
                wrap(format_args!("A_"), element)
            }
            TyKind::Expansion(pattern) => wrap(format_args!("Dp"), pattern),
            TyKind::Atomic(number) => wrap(format_args!("U7_Atomic"), number.into()),
            TyKind::Opaque(opaque) => self.opaque(opaque),
            TyKind::Pipe(_, access) => self.opaque(Opaque::Pipe(access)),
            TyKind::MemberPointer { class, to } => {
                wrap(format_args!("M"), class);
                // A member function's type takes a number, but nothing can refer to it.
                if to.as_function().is_some() {
                    self.compound_type(to);
                    self.seen.push(Component::Type(Ty::error()));
                } else {
                    self.ty(to);
                }
            }
            TyKind::VaList => self.source_name("__va_list_tag"),
            TyKind::Function(ref function) => {
                self.cv_qualifiers(function.qualifiers);
                self.put(if function.noexcept { "Do" } else { "" });
                self.put('F');
                self.ty(function.result);
                self.parameters(function);
                self.ref_qualifier(function);
                self.put('E');
            }
            TyKind::Param(index) => self.template_param(index),
            TyKind::ParamArray(element, index) => {
                self.put('A');
                self.template_param(index);
                self.put('_');
                self.ty(element);
            }
            TyKind::ParamSpecialization(index, ref args) => {
                self.ty(TyKind::Param(index).into());
                self.template_args(args);
            }
            TyKind::Member(of, name) => self.member_type(of, name, None),
            TyKind::Dependent(formula) => self.dependent_type(formula),
            _ => unreachable!("the other types have no parts"),
        }
    }

    fn opaque(&mut self, opaque: Opaque) {
        let name = match (opaque, self.mode) {
            (Opaque::Image(shape, access), Mangling::Itanium) => {
                let suffix = match access {
                    AccessMode::ReadOnly => "ro",
                    AccessMode::WriteOnly => "wo",
                    AccessMode::ReadWrite => "rw",
                };
                format!("{}_{suffix}", shape.name())
            }
            _ => opaque.name().replace('_', ""),
        };
        self.source_name(&format!("ocl_{name}"));
    }

    /// `<bare-function-type>`, without the result.
    pub(super) fn parameters(&mut self, function: &FunctionType) {
        let outer = std::mem::replace(&mut self.is_in_parameters, true);
        function.params.iter().for_each(|&param| self.ty(param));
        self.is_in_parameters = outer;
        if function.variadic {
            self.put('z');
        } else if function.params.is_empty() {
            self.put('v');
        }
    }

    pub(super) fn template_param(&mut self, index: u32) {
        self.put('T');
        self.ordinal(index);
    }

    pub(super) fn template_args(&mut self, args: &[Arg]) {
        self.bracketed('I', args);
    }

    fn bracketed(&mut self, opening: char, args: &[Arg]) {
        self.put(opening);
        args.iter().for_each(|arg| self.template_arg(arg));
        self.put('E');
    }

    pub(super) fn template_arg(&mut self, arg: &Arg) {
        match *arg {
            Arg::Type(ty) => self.ty(ty),
            Arg::Int(value, ty) => {
                self.put('L');
                self.ty(ty.unqualified());
                self.put(format_args!("{}{}E", if value < 0 { "n" } else { "" }, value.unsigned_abs()));
            }
            Arg::Overloads(..) => unreachable!("a specialization has its function chosen"),
            Arg::Constant(value, ty) => self.constant(value, ty),
            Arg::Template(template) => {
                let (naming, tags) = (sema::naming(self.db, template), &sema::abi_tags(self.db, template));
                let write =
                    |this: &mut Self| this.template_prefix(&naming, Details { tags, ..Details::default() });
                if self.seen.contains(&Component::Template(naming.parent, naming.name)) {
                    write(self);
                } else {
                    self.scoped(&naming, Details::default(), write);
                }
            }
            Arg::Pack(ref args) => self.bracketed('J', args),
            Arg::Expansion(ref pattern) if let Arg::Type(ty) = **pattern => {
                self.ty(TyKind::Expansion(ty).into())
            }
            Arg::Param(_) | Arg::Dependent(_) | Arg::Expansion(_) => {
                self.put('X');
                self.expression(arg);
                self.put('E');
            }
        }
    }

    /// An address is `X ad L _Z <encoding> E E`, and what a reference names is `L _Z <encoding> E`.
    fn constant(&mut self, value: sema::Literal, ty: Ty) {
        let field = sema::pointed_field(self.db, value, ty);
        let pointer = value.pointers.first().filter(|pointer| {
            pointer.addend == 0 && !matches!(pointer.target, sema::Addressable::Literal(_))
        });
        if pointer.is_none() && field.is_none() {
            // Null, or a member that only its bytes tell from others.
            let is_null = value.bytes.iter().all(|&byte| byte == value.bytes[0])
                && (ty.as_member_pointer().is_none_or(|(_, to)| to.as_function().is_some())
                    || value.bytes.first() == Some(&0xff));
            let digits: String = value.bytes.iter().map(|byte| format!("{byte:03}")).collect();
            self.put('L');
            self.ty(ty);
            self.put(match () {
                _ if *ty.kind() == TyKind::Nullptr => String::new(),
                _ if is_null => "0".into(),
                _ => format!("1{digits}"),
            });
            return self.put('E');
        }
        self.put(if ty.is_reference() { "L_Z" } else { "XadL_Z" });
        match (pointer.map(|pointer| pointer.target), field) {
            (Some(sema::Addressable::Function(function)), _) => self.enclosing(function),
            (Some(sema::Addressable::Variable(variable)), _) => self.variable_name(variable),
            (_, field) => field
                .into_iter()
                .for_each(|field| self.name(&sema::naming(self.db, field), Details::default())),
        }
        self.put(if ty.is_reference() { "E" } else { "EE" });
    }
}
