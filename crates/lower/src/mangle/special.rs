//! Mangling the ABI's `<special-name>`s: tables and thunks.

use kernc_sema::{Adjustment, Entity, Function, Table, TyKind};

use super::Mangler;

impl Mangler<'_> {
    pub(super) fn table(&mut self, table: Table) {
        let of = |class: Entity| TyKind::Class(class).into();
        let (code, ty) = match table {
            Table::Virtual(class) => ("TV", of(class)),
            Table::Vtt(class) => ("TT", of(class)),
            Table::Construction { class, .. } => ("TC", of(class)),
            Table::TypeInfo(ty) => ("TI", ty),
            Table::TypeName(ty) => ("TS", ty),
            Table::Library(_) => unreachable!("it has a plain name"),
        };
        self.put(code);
        self.ty(ty);
        if let Table::Construction { base, offset, .. } = table {
            self.put(format_args!("{offset}_"));
            self.ty(of(base));
        }
    }

    /// `T <call-offset> <encoding> | Tc <call-offset> <call-offset> <encoding>`
    pub(super) fn thunk(&mut self, target: Function, this: Adjustment, result: Adjustment) {
        let is_covariant = result != Adjustment::default();
        self.put(if is_covariant { "Tc" } else { "T" });
        self.call_offset(this);
        if is_covariant {
            self.call_offset(result);
        }
        self.encoding(target);
    }

    /// `h <number> _ | v <number> _ <number> _`
    fn call_offset(&mut self, adjustment: Adjustment) {
        self.put(if adjustment.in_vtable.is_some() { 'v' } else { 'h' });
        for number in [adjustment.fixed].into_iter().chain(adjustment.in_vtable) {
            self.put(format_args!("{}{}_", if number < 0 { "n" } else { "" }, number.unsigned_abs()));
        }
    }
}
