//! The builtins that make and index packs: `__integer_pack` and `__type_pack_element`.

use kernc_hir::{self as hir, ExprKind as Syntax, TemplateArg};
use kernc_intern::sym;

use crate::checker::Checker;
use crate::display::args_text;
use crate::limits::MAX_PACK_LENGTH;
use crate::model::*;

impl Checker<'_> {
    /// The arguments `0, 1, ... n - 1`, if `written` is `__integer_pack(n)...`.
    pub(super) fn integer_pack(&mut self, written: TemplateArg) -> Option<Vec<Arg>> {
        let TemplateArg::Expr(expansion) = written else { return None };
        let Syntax::Pack(call) = self.tree[expansion].kind else { return None };
        let Syntax::Call { callee, args } = &self.tree[call].kind else { return None };
        let (Syntax::Name(name), &[length]) = (&self.tree[*callee].kind, &args[..]) else { return None };
        name.as_plain().filter(|&name| name == sym!("__integer_pack"))?;
        if let Some(open) = self.dependent_value(call) {
            return Some(vec![Arg::Expansion(Box::new(open))]);
        }
        Some(match self.constant_int(length) {
            Some(length) if (0..=MAX_PACK_LENGTH as i128).contains(&length) => {
                (0..length).map(|index| Arg::Int(index, Arithmetic::Int.into())).collect()
            }
            Some(_) => {
                let message = format!("the argument of '__integer_pack' must be from 0 to {MAX_PACK_LENGTH}");
                vec![Arg::Type(self.invalid_type(self.tree[length].pos, message))]
            }
            None => vec![Arg::Type(Ty::error())],
        })
    }

    /// The type that `segment` selects, if it is `__type_pack_element<index, types...>`.
    pub fn type_pack_element(&mut self, segment: &hir::Segment) -> Option<Ty> {
        let name = sym!("__type_pack_element");
        let written = segment.args.as_ref().filter(|_| segment.name == hir::Name::Identifier(name))?;
        let args = self.template_args(written);
        Some(match args.split_first() {
            _ if args.iter().any(Arg::has_error) => Ty::error(),
            _ if args.iter().any(Arg::is_dependent) => {
                TyKind::Dependent(Formula::new(&format!("{name}{}", args_text(self.db, &args)), None)).into()
            }
            Some((&Arg::Int(index, _), types))
                if let Some(&Arg::Type(ty)) =
                    usize::try_from(index).ok().and_then(|index| types.get(index)) =>
            {
                ty
            }
            _ => self.invalid_type(segment.pos, format!("'{name}' takes an index, and more types than that")),
        })
    }
}
