//! Variables that are not automatic: what may be declared where, and how each is initialized.

use kernc_hir::{self as hir, DeclId, Specifiers};

use super::device::DYNAMIC_INITIALIZATION;
use crate::checker::Checker;
use crate::decls::{self, Attributes, declared_type, layout, naming, storage_alignment, variable_definition};
use crate::model::*;
use crate::names::Binding;

impl Checker<'_> {
    /// The code of a variable's `Initializer` function.
    pub(super) fn initializer_body(&mut self, variable: Entity) -> Vec<Stmt> {
        let db = self.db;
        let definition = variable_definition(db, variable, ()).value.unwrap_or(variable);
        let decl = definition.decl(db);
        let mut ty = *self.take(declared_type(db, definition, ()), definition, decl.pos);
        if matches!(ty.kind(), TyKind::Array(_, None)) {
            let earlier = decls::redeclarations(db, variable.template(), ())
                .value
                .iter()
                .map(|&other| declared_type(db, other, ()).value);
            ty = earlier.into_iter().find(|ty| matches!(ty.kind(), TyKind::Array(_, Some(_)))).unwrap_or(ty);
        }
        // A tentative array that nothing completes has one element.
        if let (TyKind::Array(element, None), false) =
            (ty.kind(), self.dialect.is_cxx() || decl.has_initializer())
        {
            ty = TyKind::Array(*element, Some(1)).into();
        }
        let once = variable.is_instantiated() || decl.specifiers.contains(Specifiers::INLINE);
        let (ty, initial, statement) =
            self.initialize_static(variable.into(), decl, ty, decls::storage(db, variable), once);
        (self.body.deduced_result, self.body.initial_value) = (Some(ty), Some(initial));
        statement.into_iter().collect()
    }

    /// The variable's full type, its first value, and the code that has to run for it.
    fn initialize_static(
        &mut self,
        variable: Variable,
        decl: &hir::Decl,
        ty: Ty,
        storage: Storage,
        once: bool,
    ) -> (Ty, InitialValue, Option<Stmt>) {
        let pos = decl.pos;
        if matches!(storage, Storage::Shared | Storage::DynamicShared) {
            if decl.has_initializer() {
                let what = if self.dialect.is_opencl() { "'__local'" } else { "__shared__" };
                self.error(pos, format!("initialization is not supported for {what} variables"));
            }
            let is_complete = self.require_complete(
                if storage == Storage::Shared { ty } else { ty.innermost() },
                "variable",
                pos,
            );
            if is_complete && storage == Storage::Shared && self.dialect.is_cuda() && !decl.has_initializer()
            {
                self.check_shared_variable(variable, ty, pos);
            }
            return (ty, InitialValue::default(), None);
        }
        if storage == Storage::Constant && !decl.has_initializer() {
            self.error(pos, "variable in constant address space must be initialized");
        }
        let (mark, errors) = (self.mark(), self.problem_count());
        self.may_fill_flexible_array = !self.dialect.is_cxx();
        let (ty, value) = self.variable_init(decl, ty, None);
        self.may_fill_flexible_array = false;
        if self.has_failed_since(errors) || ty.has_error() {
            return (ty, InitialValue::default(), None);
        }
        let is_on_device = self.side == kernc_source::Side::Device;
        let mut initial = InitialValue::default();
        let mut init = None;
        // A constructor leaves alone what it does not initialize, which in a static object starts as null.
        let is_constructed = !decl.has_initializer() && self.body[value].kind != ExprKind::Uninitialized;
        let null = is_constructed.then(|| self.null_member_pointers(ty, pos)).flatten();
        let whole = null.map_or(value, |null| self.build_over(null, value));
        let constant = self.constant(whole, Some(variable));
        // Each work-group has its own local memory, so its address is no constant.
        let is_local = |pointer: &StoredPointer| {
            pointer.ty.pointee().and_then(Ty::address_space) == Some(AddressSpace::Local)
        };
        if constant.is_ok_and(|constant| constant.pointers.iter().any(is_local)) {
            self.error(pos, "initializer element is not a compile-time constant");
        }
        match constant {
            Ok(constant) => {
                if is_on_device && self.dialect.is_cuda() {
                    self.check_device_variable(ty, mark, pos);
                }
                initial.constant =
                    Some(constant).filter(|_| self.body[value].kind != ExprKind::Uninitialized);
                // A block's code is still needed.
                if self.body.blocks.is_empty() {
                    self.rewind(mark);
                }
            }
            Err(reason) if decl.specifiers.contains(Specifiers::CONSTEXPR) || !self.dialect.is_cxx() => {
                self.not_constant(pos, "initializer element is not a compile-time constant", reason);
            }
            Err(reason) if is_on_device => {
                self.not_constant(pos, DYNAMIC_INITIALIZATION, reason);
            }
            Err(_) => init = Some(value),
        }
        let has_destructor = !is_on_device && self.unevaluated(|cx| cx.destructor_for(ty, pos).is_some());
        if initial.constant.is_none() {
            initial.constant = self.without_code(|cx| {
                cx.null_member_pointers(ty, pos).and_then(|null| cx.constant(null, None).ok())
            });
        }
        let finalizer = has_destructor.then(|| Function::intern(FunctionData::Finalizer(variable)));
        self.body.uses.extend(finalizer.map(|finalizer| (Addressable::Function(finalizer), self.site(pos))));
        initial.is_dynamic = init.is_some() || has_destructor;
        initial.read_only = (ty.is_const() || storage == Storage::Constant)
            && !initial.is_dynamic
            && storage != Storage::Device
            && !self.has_mutable(ty);

        for index in (mark.exprs..self.body.exprs.len()).filter(|_| init.is_some()) {
            self.make_temporary_static(ExprId(index as u32), storage);
        }
        let statement = initial.is_dynamic.then_some(Stmt::Static { variable, init, finalizer, once });
        (ty, initial, statement)
    }

    /// A temporary that a static reference is bound to becomes a static variable itself.
    fn make_temporary_static(&mut self, place: ExprId, storage: Storage) {
        let (Expr { kind: ExprKind::Temporary { local, value, extended: true }, ty, site, .. }, Some(own)) =
            (self.body[place].clone(), self.function)
        else {
            return;
        };

        let index = self.body.statics.len() as u32;
        let variable = Variable::intern(VariableData::Local(own.function, self.side, index));
        let name = Name::Identifier(kernc_intern::sym!("__temporary"));
        let naming =
            Naming { parent: Parent::Function(own.function), name, args: None, discriminator: index };
        let (align, linkage) = (self.body[local].align, Linkage::Internal);
        let info = VariableInfo {
            naming,
            plain_name: None,
            section: None,
            ty,
            align,
            storage,
            linkage,
            is_defined: true,
            site,
        };
        self.body.statics.push((info, InitialValue::default()));
        let [target, result] = [(); 2].map(|()| self.place(ExprKind::Variable(variable), ty, site.pos));
        let mut built = self.derive(value, ExprKind::Initialize(target, value), Ty::void());
        if self.body[local].destructor.is_some() {
            let finalizer = Function::intern(FunctionData::Finalizer(variable));
            self.body.uses.push((Addressable::Function(finalizer), site));
            let register = Stmt::Static { variable, init: None, finalizer: Some(finalizer), once: false };
            let register = self.derive(value, ExprKind::Statements(vec![register], None), Ty::void());
            built = self.sequence(built, register);
        }
        self.body.exprs[place.0 as usize].kind = ExprKind::Comma(built, result);
    }

    fn has_mutable(&self, ty: Ty) -> bool {
        ty.innermost().as_class().is_some_and(|class| {
            let layout = layout(self.db, class);
            let is_mutable = |field: &Field| {
                field.entity.decl(self.db).specifiers.contains(Specifiers::MUTABLE)
                    || self.has_mutable(field.ty)
            };
            layout.fields.iter().any(is_mutable)
                || layout.bases.iter().any(|&(base, _)| self.has_mutable(TyKind::Class(base).into()))
        })
    }

    /// Why OpenCL C or CUDA does not allow this variable in this block.
    fn misplacement(&self, decl: &hir::Decl, ty: Ty, storage: Storage) -> Option<String> {
        let is_static = decl.specifiers.contains(Specifiers::STATIC);
        if !self.dialect.is_opencl() {
            if storage == Storage::Device && !is_static {
                return Some(
                    "__constant__, __device__ and __managed__ are not allowed on non-static local variables"
                        .into(),
                );
            }
            if decl.has_attribute(kernc_intern::sym!("managed")) {
                return Some("a __managed__ variable in a function is not supported".into());
            }
            let is_for_device = matches!(storage, Storage::Shared | Storage::DynamicShared | Storage::Device);
            return (is_for_device && self.target == Target::Host)
                .then(|| "__device__ and __shared__ variables are not allowed in __host__ functions".into());
        }
        let space = match (ty.address_space(), is_static) {
            (None | Some(AddressSpace::Global), true)
                if self.has_feature("program_scope_global_variables") =>
            {
                return None;
            }
            _ if is_static && !self.dialect.is_opencl_2() => {
                return Some(
                    "variables in function scope cannot be declared static before OpenCL C 2.0".into(),
                );
            }
            (Some(AddressSpace::Constant), true) => return None,
            (_, true) => {
                return Some(
                    "a static local variable must reside in the global or constant address space".into(),
                );
            }
            (Some(AddressSpace::Local), _) => "local",
            (Some(AddressSpace::Constant), _) => "constant",
            _ => {
                return Some(
                    "function scope variable cannot be declared in global or generic address space".into(),
                );
            }
        };
        match self.function {
            Some(own) if own.is_kernel && self.names.depth() == 1 => None,
            Some(own) if own.is_kernel => Some(format!(
                "variables in the {space} address space can only be declared in the outermost scope of a kernel function"
            )),
            _ => Some(format!("non-kernel function variable cannot be declared in {space} address space")),
        }
    }

    pub(super) fn local_static(
        &mut self,
        id: DeclId,
        mut ty: Ty,
        mut storage: Storage,
        attributes: &Attributes,
        out: &mut Vec<Stmt>,
    ) {
        let requested = attributes.aligned.unwrap_or(1);
        let (db, decl) = (self.db, &self.tree[id]);
        let Some(own) = self.function else { return };
        if let Some(problem) = self.misplacement(decl, ty, storage) {
            self.error(decl.pos, problem);
        }
        if self.dialect.is_opencl() && ty.address_space().is_none() {
            ty = ty.qualified(Qualifiers::GLOBAL);
        }
        // What never changes is the same on any side; anything else on a device lives in its memory.
        if storage == Storage::Host
            && self.side == kernc_source::Side::Device
            && (!ty.is_const() || self.has_mutable(ty))
        {
            storage = Storage::Device;
        }
        self.body.depends_on_side = true;
        let index = self.body.statics.len();
        let variable = Variable::intern(VariableData::Local(own.function, self.side, index as u32));
        let is_inline = decls::function_linkage(db, own.function) == Linkage::Shared;
        let info = VariableInfo {
            naming: Naming {
                parent: Parent::Function(own.function),
                ..naming(db, Entity::new(self.scope, self.source, id))
            },
            plain_name: attributes.label,
            section: attributes.section,
            ty,
            align: requested,
            storage,
            linkage: if is_inline
                && (self.side == kernc_source::Side::Host || self.source.item.options().is_relocatable)
            {
                Linkage::Shared
            } else {
                Linkage::Internal
            },
            is_defined: storage != Storage::DynamicShared,
            site: self.site(decl.pos),
        };
        self.body.uses.extend(attributes.used.then_some((Addressable::Variable(variable), info.site)));
        self.body.statics.push((info, InitialValue::default()));
        self.declare(decl, Binding::Static(variable, ty));
        let (ty, initial, statement) = self.initialize_static(variable, decl, ty, storage, true);
        if let Some(name) = decl.identifier() {
            self.names.declare(name, Binding::Static(variable, ty));
        }
        self.static_constants.extend(initial.constant.map(|constant| (variable, constant)));
        let align = storage_alignment(db, ty, self.declared_alignment(decl, ty).max(requested));
        self.body.statics[index] =
            (VariableInfo { ty, align, ..self.body.statics[index].0.clone() }, initial);
        out.extend(statement);
    }
}
