//! What the IR says about its source, when an option asks: locations, scopes, variables and statements.

use std::borrow::Cow;

use kernc_intern::{Symbol, interned, sym};
use kernc_ir::{
    self as ir, Access, Anchor, Intrinsic, Location, Origin, Point, Position, Type, Value, WorkItem,
};
use kernc_sema::{
    self as sema, Addressable, Arithmetic, Function, LocalId, Site, Source, Stmt, Storage, Ty, Typedef,
};
use kernc_source::{Db, DebugLevel, Side};

use crate::function::Lowering;

interned! {
    struct Anchored(Source);
}

/// What the numbers in a function's locations and marks stand for.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Scopes {
    /// The scope around each. The outermost is its own.
    pub parents: Vec<u32>,
    pub variables: Vec<Declared>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Declared {
    pub name: Option<Symbol>,
    pub ty: Ty,
    pub typedef: Option<Typedef>,
    pub role: Role,
    pub scope: u32,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    This,
    Parameter,
    Local,
    /// `threadIdx` or the like, which holds three of its type. These come last.
    Coordinates,
}

pub(crate) struct Debugging {
    level: DebugLevel,
    pub scopes: Scopes,
    scope: u32,
    /// The function's closing brace.
    end: Option<Site>,
}

impl Debugging {
    pub fn new(level: DebugLevel, statements: &[Stmt]) -> Self {
        let end = if let Some(&Stmt::At { site, .. }) = statements.last() { Some(site) } else { None };
        Self { level, scopes: Scopes::default(), scope: 0, end }
    }
}

/// The file, line and column of a point in the IR. A query that calls this runs again when that moves.
pub fn position(db: &dyn Db, point: Point) -> Option<Position> {
    match point {
        Point::Unknown => None,
        Point::Token(Anchor(anchor), pos) => {
            sema::position(db, Site { source: *(anchor as &dyn std::any::Any).downcast_ref()?, pos })
        }
        Point::Fixed(position) => Some(position),
    }
}

/// The function with a `Point::Fixed` for each token, as its text needs.
pub fn with_positions<'f>(db: &dyn Db, function: &'f ir::Function) -> Cow<'f, ir::Function> {
    let mut function = Cow::Borrowed(function);
    if function.insts.iter().any(|inst| inst.origin.location().is_some()) {
        let fixed = |point| position(db, point).map_or(Point::Unknown, Point::Fixed);
        function.to_mut().map_locations(|location| Location { point: fixed(location.point), ..location });
    }
    function
}

/// The functions of kernc's own headers count as part of their callers: no debugger could show their source.
pub fn debug_level(db: &dyn Db, function: Function, side: Side) -> DebugLevel {
    let options = sema::function_info(db, function).site.options();
    let level = options.debug_level(side);
    let is_hidden = || {
        let site = sema::definition_site(db, function);
        !site.source.item.is_user() && sema::position(db, site).is_none_or(|it| options.debug.hides(it.file))
    };
    if level == DebugLevel::None || is_hidden() { DebugLevel::None } else { level }
}

impl Lowering<'_> {
    /// Attributes what is emitted from now on to `site`.
    pub fn move_to(&mut self, site: Site) {
        if self.debugging.level > DebugLevel::None {
            self.builder.origin = self.origin(site);
        }
    }

    fn origin(&self, site: Site) -> Origin {
        let point = Point::Token(Anchor(Anchored::intern(site.source).data()), site.pos);
        // The sanitizer's reports are part of the code.
        let is_fixed = self.builder.function.is_sanitized;
        let point =
            if is_fixed { position(self.cx.db, point).map_or(Point::Unknown, Point::Fixed) } else { point };
        let (function, scope) = (self.builder.function.name, self.debugging.scope);
        Location { function, point, scope, inlined_at: Origin::default() }.into()
    }

    /// Starts code that a debugger steps to.
    pub fn stop_at(&mut self, site: Site) {
        self.move_to(site);
        if self.debugging.level == DebugLevel::Steps {
            self.builder.intrinsic(Intrinsic::Statement, &[], Type::VOID);
        }
    }

    /// For a `Stmt::At`.
    pub fn pass(&mut self, site: Site, stops: bool) {
        self.site = site;
        if stops || self.debugging.end == Some(site) { self.stop_at(site) } else { self.move_to(site) }
    }

    /// A `return` goes by the closing brace.
    pub fn stop_at_end(&mut self) {
        let inner = std::mem::take(&mut self.debugging.scope);
        self.debugging.end.into_iter().for_each(|site| self.stop_at(site));
        self.debugging.scope = inner;
    }

    pub fn lexical_scope<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        if self.debugging.level < DebugLevel::Types {
            return emit(self);
        }
        let Debugging { scopes, scope, .. } = &mut self.debugging;
        let outer = std::mem::replace(scope, scopes.parents.len() as u32);
        scopes.parents.push(outer);
        let result = emit(self);
        self.debugging.scope = outer;
        result
    }

    pub fn declare_local(&mut self, local: LocalId) {
        let &sema::Local { name, ty, .. } = &self.body[local];
        if name.is_some() {
            self.declare(name, (ty, Some(local)), Role::Local, |this| this.local(local).pointer);
        }
    }

    /// `ty` is what callers pass as `argument`.
    pub fn declare_parameter(&mut self, local: LocalId, ty: Ty, argument: Value, is_this: bool) {
        let &sema::Local { name, ty: stored, .. } = &self.body[local];
        let (name, role) = if is_this { (Some(sym!("this")), Role::This) } else { (name, Role::Parameter) };
        if stored.is_reference() && !ty.is_reference() {
            self.declare(name, (ty, Some(local)), role, |_| argument);
        } else {
            self.declare(name, (stored, Some(local)), role, |this| this.local(local).pointer);
        }
    }

    /// What device code names that has no fixed address: its shared variables, and in a kernel the thread's place.
    pub fn declare_device_variables(&mut self) {
        if self.cx.is_host() || self.debugging.level < DebugLevel::Steps {
            return;
        }
        for &(used, site) in &self.body.uses {
            if let Addressable::Variable(variable) = used
                && let info = sema::variable_info(self.cx.db, variable)
                && let (Storage::Shared | Storage::DynamicShared, sema::Name::Identifier(name)) =
                    (info.storage, info.naming.name)
            {
                self.site = site;
                self.declare(Some(name), (info.ty, None), Role::Local, |this| {
                    this.variable(variable).pointer
                });
            }
        }
        let coordinates = [
            (sym!("threadIdx"), WorkItem::LocalId),
            (sym!("blockIdx"), WorkItem::GroupId),
            (sym!("blockDim"), WorkItem::LocalSize),
            (sym!("gridDim"), WorkItem::GroupCount),
        ];
        let is_kernel = self.builder.function.kernel.is_some();
        for (name, item) in coordinates.into_iter().filter(|_| is_kernel) {
            self.declare(Some(name), (Arithmetic::UInt.into(), None), Role::Coordinates, |this| {
                let start = this.builder.slot(12, 4);
                for dimension in 0..3 {
                    let wide = this.builder.intrinsic(Intrinsic::WorkItem(item, dimension), &[], Type::I64);
                    let value = this.builder.resize(wide, Type::I32, false);
                    let field = this.builder.offset(start, 4 * i64::from(dimension));
                    this.builder.store(field, value, Access::aligned(4));
                }
                start
            });
        }
    }

    /// Its address is known from the function's start on, wherever jumps lead.
    fn declare(
        &mut self,
        name: Option<Symbol>,
        (ty, local): (Ty, Option<LocalId>),
        role: Role,
        address: impl FnOnce(&mut Self) -> Value,
    ) {
        let Debugging { level, scope, ref mut scopes, .. } = self.debugging;
        if level < DebugLevel::Types {
            return;
        }
        let number = scopes.variables.len() as u32;
        let typedef = self.body.typedefs.iter().rfind(|it| Some(it.0) == local).map(|it| it.1);
        scopes.variables.push(Declared { name, ty, typedef, role, scope, site: self.site });
        if level == DebugLevel::Steps {
            self.at_entry(|this| {
                let address = address(this);
                this.move_to(this.site);
                this.builder.intrinsic(Intrinsic::Declare(number), &[address], Type::VOID);
            });
        }
    }
}
