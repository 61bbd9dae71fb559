//! What the grammar takes anywhere, but only some declarations may have: `auto`, and specifiers such as `virtual`.

use super::Lowering;
use crate::{ClassKey, Decl, DeclKind, Definition, Pos, Specifiers, Tree, TypeId, TypeKind};

impl Lowering<'_> {
    /// Notes that the `auto` which `ty` is derived from, if any, is where something deduces it.
    pub(super) fn allow_auto(&mut self, ty: TypeId) {
        if !self.stray_autos.is_empty() {
            let core = core(ty, &self.tree);
            self.stray_autos.retain(|&auto| auto != core);
        }
    }

    /// The type of a specifier, which must be allowed later if it is `auto`.
    pub(super) fn add_written_type(&mut self, kind: TypeKind, pos: Pos) -> TypeId {
        let is_auto = is_auto(&kind);
        let ty = self.add_type(kind, pos);
        self.stray_autos.extend(is_auto.then_some(ty));
        ty
    }

    /// Runs once the whole tree is lowered.
    pub(super) fn report_misplaced(&mut self) {
        for ty in std::mem::take(&mut self.stray_autos) {
            // A lambda has made those of its parameters into names.
            if is_auto(&self.tree[ty].kind) {
                self.tree.types[ty].kind = TypeKind::Error;
                self.error(self.tree[ty].pos, "'auto' is not allowed here");
            }
        }
        if self.dialect.is_cxx() {
            let found = |decl: &Decl| Some((decl.pos, fault(decl, &self.tree)?.to_owned()));
            let errors: Vec<_> = self.tree.decls.values().filter_map(found).collect();
            self.tree.errors.extend(errors);
        }
    }
}

/// What the specifiers say of a type.
fn core(ty: TypeId, tree: &Tree) -> TypeId {
    std::iter::successors(Some(ty), |&ty| tree[ty].kind.derived_from()).last().unwrap_or(ty)
}

fn is_auto(kind: &TypeKind) -> bool {
    matches!(kind, TypeKind::Auto | TypeKind::DecltypeAuto)
}

fn fault(decl: &Decl, tree: &Tree) -> Option<&'static str> {
    const OF_MEMBERS: Specifiers =
        Specifiers::VIRTUAL.union(Specifiers::FRIEND).union(Specifiers::MUTABLE).union(Specifiers::EXPLICIT);
    let has = |specifiers| decl.specifiers.intersects(specifiers);
    match &decl.kind {
        DeclKind::Class { key: ClassKey::Union, body: Some(body), .. } if !body.bases.is_empty() => {
            Some("a union cannot have base classes")
        }
        DeclKind::Value { .. } if decl.parent.is_none() && has(OF_MEMBERS) => {
            Some("'virtual', 'friend', 'mutable' and 'explicit' can only appear inside a class")
        }
        DeclKind::Value { definition, .. } if let Some(function) = decl.function_type(tree) => {
            let is_special = function.result.is_none();
            let is_free = decl.parent.is_none() || has(Specifiers::FRIEND);
            let is_free = is_free && decl.name.as_ref().is_none_or(|name| !name.is_qualified());
            let is_qualified = !function.qualifiers.is_empty() || function.ref_qualifier.is_some();
            if is_qualified && (is_free || has(Specifiers::STATIC)) {
                Some("only a non-static member function can have a qualifier after its parameters")
            } else if is_free && matches!(definition, Some(Definition::Pure)) {
                Some("only a virtual function can be pure")
            } else if is_special && (is_free || has(Specifiers::STATIC)) {
                Some("a constructor, a destructor or a conversion function must be a non-static member")
            } else if is_special
                && decl.identifier().is_none()
                && (function.variadic || !function.params.is_empty())
            {
                Some("a destructor or a conversion function cannot have parameters")
            } else if decl.is_destructor() && decl.parent.is_some() && !decl.templates.is_empty() {
                Some("a destructor cannot be a template")
            } else {
                None
            }
        }
        &DeclKind::Value { ty, .. } if decl.is_instance_member() && is_auto(&tree[core(ty, tree)].kind) => {
            Some("'auto' is not allowed in a field")
        }
        _ => None,
    }
}
