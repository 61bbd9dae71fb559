//! Building values where they are needed: classes and arrays have no other form.

use kernc_ir::{Access, BinaryOp, Op, Predicate, Type};
use kernc_sema::{ExprId, ExprKind, Literal, LiteralData, Part, Ty, TyKind};

use crate::cleanups::{Action, Until};
use crate::function::Lowering;
use crate::places::{Place, names_memory};

/// An aggregate with more constants than this is copied from a global. Up to here stores are
/// better, since the passes can see through them.
const MOST_STORED_CONSTANTS: usize = 32;

/// A larger one is mostly zeros, which would take room in the output.
const MAX_IMAGE_BYTES: usize = 1 << 26;

/// The bytes of a constant aggregate, and how many scalars made them.
#[derive(Default)]
struct Image {
    bytes: Vec<u8>,
    scalars: usize,
}

impl Lowering<'_> {
    /// Initializes `to` with an expression of any type. A place is copied.
    pub fn build(&mut self, to: &Place, id: ExprId) {
        let expr = &self.body[id];
        if expr.kind == ExprKind::Uninitialized {
            return;
        }
        self.at(id, |this| {
            if expr.ty.is_aggregate() {
                this.build_aggregate(to, id);
            } else if let Some(value) = this.evaluate(id) {
                this.store(to, value, expr.ty);
            }
        });
    }

    fn build_aggregate(&mut self, to: &Place, id: ExprId) {
        let ty = self.body[id].ty;
        let source = match self.body[id].kind {
            ExprKind::Zero => return self.zero(to, ty),
            ExprKind::Load(operand) | ExprKind::Convert(operand) => return self.build(to, operand),
            ExprKind::Aggregate { zeroed, ref parts } => return self.build_parts(to, ty, zeroed, parts),
            ExprKind::Construct { constructor, ref args, zeroed } => {
                if zeroed {
                    self.zero(to, ty);
                }
                return self.for_each(to, ty.innermost(), ty.element_count(), |this, element| {
                    this.construct(element, constructor, args);
                });
            }
            ExprKind::Call { callee, ref args } => {
                // The callee may only assume a private, aligned place, unless it must have this one.
                // It may also write the tail padding, where a derived class keeps other things.
                let fits = self.is_private(to)
                    && to.access.align >= self.cx.align_of(ty)
                    && [0, self.cx.size_of(ty)].contains(&self.cx.data_size(ty));
                if fits || self.cx.passes_by_address(ty) {
                    self.call(callee, args, ty, Some(to));
                    return;
                }
                let result = self.slot_for(ty);
                self.call(callee, args, ty, Some(&result));
                result
            }
            ExprKind::Comma(first, second) => {
                self.discard(first);
                return self.build(to, second);
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.choose(condition, [then, otherwise], Type::VOID, |this, arm| {
                    this.build(to, arm);
                    None
                });
                return;
            }
            ExprKind::Statements(ref statements, result) => {
                self.statement_expression(statements, |this| result.map(|result| this.build(to, result)));
                return;
            }
            ExprKind::Bitcast(operand) => self.place(operand),
            ExprKind::VaArg(list) => self.next_argument(list, ty),
            ExprKind::Assign(..) => self.place(id),
            ref kind if names_memory(kind) => self.place(id),
            _ => return self.unsupported("this expression is not supported as a class or an array"),
        };
        self.copy(to, &source, self.cx.data_size(ty));
    }

    fn build_parts(&mut self, to: &Place, ty: Ty, zeroed: bool, parts: &[Part]) {
        let mut image = Image::default();
        let is_table = self.draw(parts, 0, &mut image) && image.scalars > MOST_STORED_CONSTANTS;
        let size = image.bytes.len() as u64;
        if zeroed && !(is_table && size == self.cx.size_of(ty)) {
            self.zero(to, ty);
        }
        if is_table {
            let align = self.cx.align_of(ty);
            let data = LiteralData { size, align, bytes: image.bytes, pointers: Vec::new(), identity: None };
            let table = self.literal(Literal::intern(data));
            return self.copy(to, &table, size);
        }
        self.with_throw_actions(|this| parts.iter().for_each(|part| this.build_part(to, part)));
    }

    /// If it or a later part throws, what has been built is destroyed.
    fn build_part(&mut self, whole: &Place, part: &Part) {
        self.destination = Some(whole.pointer);
        let (first, element) = (self.part(whole, part.offset, part.bits), self.body[part.value].ty);
        let ty = element.innermost().unqualified();
        let destructor = self.undoing_destructor(ty);
        let built = |end| {
            destructor.map(|destructor| Action::DestroyRange { first: first.clone(), end, ty, destructor })
        };
        self.for_each(&first, element, part.count, |this, next| {
            match built(next.pointer).filter(|_| part.count > 1) {
                Some(earlier) => this.on_throw(earlier, |this| this.build(next, part.value)),
                None => this.build(next, part.value),
            }
        });
        if let Some(destructor) = destructor {
            let ty = if part.count == 1 { element } else { TyKind::Array(element, Some(part.count)).into() };
            self.defer(Action::Destroy { object: first, ty, destructor, flag: None }, Until::Thrown);
        }
    }

    /// Writes the parts into `image`, and says whether all were constants.
    fn draw(&self, parts: &[Part], base: u64, image: &mut Image) -> bool {
        parts.iter().all(|part| {
            let value = &self.body[part.value];
            let start = (base + part.offset) as usize;
            let end = || start + (self.cx.size_of(value.ty) * part.count) as usize;
            let clear = |bytes: &mut Vec<u8>| {
                let end = end().min(bytes.len());
                bytes[start.min(end)..end].fill(0);
            };
            match value.kind {
                _ if part.bits.is_some() || end() > MAX_IMAGE_BYTES => false,
                ExprKind::Scalar(bits) if part.count == 1 => {
                    let end = end();
                    image.bytes.resize(end.max(image.bytes.len()), 0);
                    image.bytes[start..end].copy_from_slice(&bits.to_le_bytes()[..end - start]);
                    image.scalars += 1;
                    true
                }
                ExprKind::Zero if !value.ty.is_aggregate() && part.count == 1 => {
                    image.bytes.resize(end().max(image.bytes.len()), 0);
                    clear(&mut image.bytes);
                    true
                }
                ExprKind::Aggregate { zeroed, ref parts } if part.count == 1 => {
                    if zeroed {
                        image.bytes.resize(end().max(image.bytes.len()), 0);
                        clear(&mut image.bytes);
                    }
                    self.draw(parts, base + part.offset, image)
                }
                _ => false,
            }
        })
    }

    fn zero(&mut self, place: &Place, ty: Ty) {
        let size = self.cx.data_size(ty);
        if size > 0 {
            let args =
                [place.pointer, self.builder.int(Type::I8, 0), self.builder.int(Type::I64, size.into())];
            self.builder.push(Op::Fill(place.access), &args, Type::VOID);
        }
    }

    pub fn copy(&mut self, to: &Place, from: &Place, size: u64) {
        if size > 0 {
            let access = Access {
                align: to.access.align.min(from.access.align),
                volatile: to.access.volatile || from.access.volatile,
            };
            let args = [to.pointer, from.pointer, self.builder.int(Type::I64, size.into())];
            self.builder.push(Op::Copy(access), &args, Type::VOID);
        }
    }

    /// Emits code for each of `count` objects in a row. Where there are several, the temporaries
    /// of one end before the next.
    fn for_each(&mut self, first: &Place, element: Ty, count: u64, emit: impl FnOnce(&mut Self, &Place)) {
        match count {
            0 => return,
            1 => return emit(self, first),
            _ => {}
        }

        let [again, next, done] = std::array::from_fn(|_| self.new_block());
        let index = self.builder.function.add_param(again, Type::I64);
        let start = self.builder.int(Type::I64, 0);
        self.builder.jump(again, &[start]);

        self.builder.block = again;
        let stride = self.cx.size_of(element);
        let pointer = self.advance(first.pointer, index, stride as i64);
        self.full_expression(|this| emit(this, &first.moved(pointer, stride)));
        let end = self.builder.int(Type::I64, (count - 1).into());
        let goes_on = self.builder.compare(Predicate::Ne, index, end);
        self.builder.branch(goes_on, next, done);

        self.builder.block = next;
        let following = self.builder.binary_with(BinaryOp::Add, index, 1);
        self.builder.jump(again, &[following]);
        self.builder.block = done;
    }
}
