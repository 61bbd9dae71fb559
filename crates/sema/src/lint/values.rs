//! Warnings about single expressions, by their types and their constant operands.

use kernc_hir::{self as hir, TemplateArg};
use kernc_preprocess::literal::narrow_string;
use kernc_source::Warning;

use super::{Lint, attribute};
use crate::decls::class_definition;
use crate::model::BinaryOp::*;
use crate::model::*;

const NO_DISCARD: [&str; 2] = ["nodiscard", "warn_unused_result"];

impl Lint<'_, '_> {
    /// For each expression that can run.
    pub(super) fn check_value(&mut self, id: ExprId) {
        let Expr { ref kind, ty, site, .. } = self.body[id];
        match *kind {
            ExprKind::Arithmetic(op, _, right) => {
                self.check_right_operand(op, ty, right, site);
                self.check_precedence(site);
            }
            ExprKind::Or(..) => self.check_precedence(site),
            ExprKind::Compare(op, left, right) if self.wants(Warning::SignCompare) => {
                self.check_signs(op, [left, right], site)
            }
            ExprKind::Deref(address) => self.check_index(address, false),
            ExprKind::Call { callee, ref args } => self.check_format_call(callee, args, site),
            ExprKind::Builtin(ref builtin, ref args) => self.check_format_builtin(builtin, args, site),
            ExprKind::Function(function)
            | ExprKind::Virtual(function, _)
            | ExprKind::Construct { constructor: function, .. } => {
                self.check_deprecated(function.declared(), site)
            }
            ExprKind::Variable(variable) if let VariableData::Declared(entity) = *variable => {
                self.check_deprecated(Some(entity), site)
            }
            _ => {}
        }
    }

    /// A template's constants often suit only the arguments for which that code is meant to run.
    fn own_constant(&self, id: ExprId) -> Option<i128> {
        self.constant(id).filter(|_| !self.definition.is_instantiated())
    }

    fn check_right_operand(&mut self, op: BinaryOp, ty: Ty, right: ExprId, site: Site) {
        let Some((integer, value)) = self.cx.integer(ty).zip(self.own_constant(right)) else { return };
        let (warning, message) = match op {
            Div if value == 0 => (Warning::DivisionByZero, "division by zero is undefined"),
            Rem if value == 0 => (Warning::DivisionByZero, "remainder by zero is undefined"),
            Shl | Shr if value < 0 => (Warning::ShiftCountNegative, "shift count is negative"),
            Shl | Shr if value >= 8 * i128::from(integer.size()) => {
                (Warning::ShiftCountOverflow, "shift count >= width of type")
            }
            _ => return,
        };
        self.warn(warning, site, message);
    }

    /// `address` is that of an element. Where the element is only pointed to, it may be just past the end.
    pub(super) fn check_index(&mut self, address: ExprId, is_pointed_to: bool) {
        if self.wants(Warning::ArrayBounds)
            && let ExprKind::Offset { pointer, index, stride } = self.body[address].kind
            && let ExprKind::AddressOf(array) = self.body[pointer].kind
            && let TyKind::Array(element, Some(length)) = *self.body[array].ty.kind()
            && self.body[pointer].ty.pointee().map(Ty::unqualified) == Some(element.unqualified())
            // Older code ends a struct with such an array, and allocates more.
            && (length > 1 || !matches!(self.body[array].kind, ExprKind::Field { .. }))
            && let Some(index) = self.own_constant(index).map(|index| index * i128::from(stride.signum()))
            && !(0..i128::from(length) + i128::from(is_pointed_to)).contains(&index)
        {
            let side = if index < 0 { "before the beginning" } else { "past the end" };
            let message = format!("array index {index} is {side} of the array, which has {length} elements");
            self.warn(Warning::ArrayBounds, self.body[address].site, message);
        }
    }

    fn check_signs(&mut self, op: BinaryOp, operands: [ExprId; 2], site: Site) {
        let Some(common) = self.body[operands[0]].ty.as_number() else { return };
        if common.is_signed() || common.is_float() {
            return;
        }
        let originals = operands.map(|operand| self.unconverted(operand));
        let Some(signed) = originals.iter().position(|&it| self.may_be_negative(it)) else { return };
        // No negative number becomes equal to a small one.
        let other = originals[1 - signed];
        let size = self.body[other].ty.as_number().map_or(0, Number::size);
        let is_small =
            self.constant(other).map_or(size < common.size(), |it| it >> (8 * common.size() - 1) == 0);
        let is_harmless = matches!(op, Eq | Ne) && is_small;
        if !is_harmless
            && self.written_operands(site).is_some_and(|(_, written)| !self.is_cast(written[signed]))
        {
            let [left, right] = originals.map(|it| self.cx.show_type_of(it));
            let message = format!("comparison of integers of different signs: {left} and {right}");
            self.warn(Warning::SignCompare, site, message);
        }
    }

    fn may_be_negative(&self, id: ExprId) -> bool {
        let is_signed = self.body[id].ty.as_number().is_some_and(|it| it.is_signed() && !it.is_float());
        let either = |left, right| self.may_be_negative(left) || self.may_be_negative(right);
        is_signed
            && match self.body[id].kind {
                ExprKind::Scalar(_) => self.constant(id).is_some_and(|value| value < 0),
                ExprKind::Line => false,
                ExprKind::Convert(inner) | ExprKind::Arithmetic(Rem | Shr, inner, _) => {
                    self.may_be_negative(inner)
                }
                ExprKind::Arithmetic(BitAnd, left, right) => {
                    self.may_be_negative(left) && self.may_be_negative(right)
                }
                ExprKind::Arithmetic(Add | Mul | Div | Shl | BitOr | BitXor, left, right)
                | ExprKind::Conditional(_, left, right) => either(left, right),
                _ => true,
            }
    }

    fn check_deprecated(&mut self, used: Option<Entity>, site: Site) {
        let mark = |entity: Entity| attribute(entity.decl(self.db), &["deprecated"]);
        let Some((used, found)) = used.and_then(|used| Some((used, mark(used)?))) else { return };
        let own = self.cx.function.map(|own| own.function.entity());
        if own.into_iter().chain([self.definition]).all(|own| mark(own).is_none()) {
            let message = format!("'{}' is deprecated{}", used.display(self.db), self.reason(used, found));
            self.warn(Warning::Deprecated, site, message);
        }
    }

    /// How a message goes on, if an attribute of `owner` has a text.
    fn reason(&self, owner: Entity, attribute: &hir::Attribute) -> String {
        let Some(&TemplateArg::Expr(text)) = attribute.args.first() else { return String::new() };
        let hir::ExprKind::String(pieces) = &owner.tree(self.db)[text].kind else { return String::new() };
        let bytes: Vec<u8> =
            pieces.iter().filter_map(|piece| narrow_string(piece.as_bytes())).flatten().collect();
        format!(": {}", String::from_utf8_lossy(&bytes))
    }

    /// For an expression whose value is not used.
    pub(super) fn check_dropped(&mut self, id: ExprId) {
        use ExprKind::*;
        let Expr { ref kind, ty, site, .. } = self.body[id];
        match *kind {
            _ if ty.is_void() || ty.is_volatile() => {}
            Temporary { value: inner, .. } | Load(inner) | Convert(inner) | Comma(_, inner) => {
                self.check_dropped(inner)
            }
            Deref(inner)
                if self.body[inner].ty.is_reference() && matches!(self.body[inner].kind, Call { .. }) =>
            {
                self.check_dropped(inner)
            }
            Call { callee, .. } => {
                let class = ty.as_class().and_then(|class| class_definition(self.db, class, ()).value);
                let mark = |owner: Entity| Some((owner, attribute(owner.decl(self.db), &NO_DISCARD)?));
                if let Some((owner, found)) = self.called(callee).into_iter().chain(class).find_map(mark) {
                    let (name, reason) = (owner.display(self.db), self.reason(owner, found));
                    let message = format!(
                        "ignoring return value, though '{name}' is declared '{}'{reason}",
                        found.name
                    );
                    self.warn(Warning::UnusedResult, site, message);
                }
            }
            Local(_)
            | Variable(_)
            | Function(_)
            | Scalar(_)
            | Deref(_)
            | Negate(_)
            | Complement(_)
            | Not(_)
            | Arithmetic(..)
            | Compare(..)
            | Offset { .. }
                if self.wants(Warning::UnusedValue)
                    && let Some(pos) = self.dropped_at(site) =>
            {
                let hint = if matches!(kind, Compare(Eq, ..)) { "; did you mean '='?" } else { "" };
                self.warn_at(Warning::UnusedValue, pos, format!("expression result unused{hint}"));
            }
            _ => {}
        }
    }

    pub(super) fn check_returned(&mut self, value: ExprId) {
        let Expr { ty, site, .. } = self.body[value];
        let Some(local) = self.pointed_local(value) else { return };
        let what = if ty.is_reference() { "reference to" } else { "address of" };
        let message = match self.body[local].name {
            Some(name) => format!("{what} stack memory associated with local variable '{name}' returned"),
            None => format!("{what} a local temporary object returned"),
        };
        self.warn(Warning::ReturnStackAddress, site, message);
    }

    /// The local that a pointer or a reference plainly points into.
    fn pointed_local(&self, value: ExprId) -> Option<LocalId> {
        match self.body[value].kind {
            _ if !self.body[value].ty.is_pointer() && !self.body[value].ty.is_reference() => None,
            ExprKind::Convert(pointer) | ExprKind::Offset { pointer, .. } => self.pointed_local(pointer),
            ExprKind::AddressOf(place) => self.containing_local(place),
            _ => None,
        }
    }

    fn containing_local(&self, place: ExprId) -> Option<LocalId> {
        match self.body[place].kind {
            ExprKind::Local(local) | ExprKind::Temporary { local, .. } => Some(local),
            ExprKind::Field { of, .. } => self.containing_local(of),
            ExprKind::Deref(pointer) => self.pointed_local(pointer),
            _ => None,
        }
    }
}
