//! Merges what several inputs declare alike, and compares the types that remain.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{AddressingModel, Decoration, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{Id, Program, replace_uses, target, uses};

/// Leaves one of each type, constant and instruction set.
pub(crate) fn merge(program: &mut Program) {
    let (mut known, mut replacements) = (FxHashMap::default(), FxHashMap::default());
    // A pointer that is declared ahead stays, as its declaration must come before it.
    let mut declared_ahead = FxHashSet::default();
    let mut keep = |instruction: &mut Instruction| {
        replace_uses(instruction, &replacements);
        let opcode = instruction.class.opcode;
        if opcode == Op::TypeForwardPointer {
            declared_ahead.extend(target(instruction));
        }
        let is_mergeable = opcode.is_type()
            || matches!(opcode, Op::ExtInstImport | Op::Constant | Op::ConstantNull | Op::ConstantComposite);
        let Some(id) = instruction.result_id.filter(|id| is_mergeable && !declared_ahead.contains(id)) else {
            return true;
        };
        let decorations = program.decorations.get(&id).into_iter().flatten();
        let decorations: Vec<_> = decorations.map(|decoration| decoration.operands[1..].to_vec()).collect();
        let key = (opcode, instruction.result_type, instruction.operands.clone(), decorations);
        let first = *known.entry(key).or_insert(id);
        replacements.extend((first != id).then_some((id, first)));
        first == id
    };
    program.instruction_sets.retain_mut(&mut keep);
    program.definitions.retain_mut(&mut keep);
    program.replace(&replacements);
}

/// What linking needs to know of the merged types.
#[derive(Default)]
pub(crate) struct Types {
    pointers: FxHashMap<Id, (StorageClass, Id)>,
    layouts: FxHashMap<Id, Layout>,
    opcodes: FxHashMap<Id, Op>,
}

#[derive(Clone, Copy)]
struct Layout {
    size: u64,
    align: u64,
}

impl Layout {
    fn natural(size: u64) -> Option<Self> {
        (size > 0).then_some(Self { size, align: size })
    }
}

impl Types {
    pub fn new(program: &Program) -> Self {
        let narrow = Operand::AddressingModel(AddressingModel::Physical32);
        let is_narrow = program.memory_model.iter().any(|model| model.operands[0] == narrow);
        let pointer = Layout::natural(if is_narrow { 4 } else { 8 });
        let (mut types, mut constants) = (Self::default(), FxHashMap::default());
        for definition in &program.definitions {
            let Some(id) = definition.result_id.or(target(definition)) else { continue };
            let layout = match (definition.class.opcode, &definition.operands[..]) {
                (Op::Constant, &[Operand::LiteralBit32(value)]) => {
                    constants.insert(id, value.into()).and(None)
                }
                (Op::Constant, &[Operand::LiteralBit64(value)]) => constants.insert(id, value).and(None),
                (Op::TypeForwardPointer, _) => pointer,
                (Op::TypePointer, &[Operand::StorageClass(class), Operand::IdRef(to)]) => {
                    types.pointers.insert(id, (class, to));
                    pointer
                }
                _ => types.layout(program, definition, &constants),
            };
            types.opcodes.insert(id, definition.class.opcode);
            types.layouts.extend(layout.map(|layout| (id, layout)));
        }
        types
    }

    /// As OpenCL C lays data out.
    fn layout(&self, program: &Program, ty: &Instruction, constants: &FxHashMap<Id, u64>) -> Option<Layout> {
        match (ty.class.opcode, &ty.operands[..]) {
            (Op::TypeInt | Op::TypeFloat, &[Operand::LiteralBit32(bits), ..]) => {
                Layout::natural((bits / 8).into())
            }
            (Op::TypeVector, &[Operand::IdRef(lane), Operand::LiteralBit32(count)]) => Layout::natural(
                self.layouts.get(&lane)?.size.checked_mul(u64::from(count).next_power_of_two())?,
            ),
            (Op::TypeArray, [Operand::IdRef(element), Operand::IdRef(count)]) => {
                let element = self.layouts.get(element)?;
                Some(Layout { size: element.size.checked_mul(*constants.get(count)?)?, ..*element })
            }
            (Op::TypeStruct, _) => {
                let is_packed = program.decoration(ty.result_id?, Decoration::CPacked).is_some();
                let mut whole = Layout { size: 0, align: 1 };
                for member in uses(ty) {
                    let member = self.layouts.get(&member)?;
                    let align = if is_packed { 1 } else { member.align };
                    whole.size = whole.size.checked_next_multiple_of(align)?.checked_add(member.size)?;
                    whole.align = whole.align.max(align);
                }
                Some(Layout { size: whole.size.checked_next_multiple_of(whole.align)?, ..whole })
            }
            _ => None,
        }
    }

    pub fn is_void(&self, ty: Id) -> bool {
        self.opcodes.get(&ty) == Some(&Op::TypeVoid)
    }

    /// Compilers disagree on what a pointer points to, so only its address space has to match.
    pub fn are_compatible(&self, a: Id, b: Id) -> bool {
        let class = |ty| self.pointers.get(&ty).map(|pointer| pointer.0);
        a == b || (class(a).is_some() && class(a) == class(b))
    }

    /// This is how kernc passes a struct, and no pointer of the source has such a type.
    pub fn points_to_private_struct(&self, ty: Id) -> bool {
        let pointer = self.pointers.get(&ty).filter(|(class, _)| *class == StorageClass::Function);
        pointer.is_some_and(|(_, to)| self.opcodes.get(to) == Some(&Op::TypeStruct))
    }

    pub fn pointee_size(&self, pointer: Id) -> Option<u64> {
        Some(self.layouts.get(&self.pointers.get(&pointer)?.1)?.size)
    }
}
