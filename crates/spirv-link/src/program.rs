//! The sections of all inputs side by side, and how they are written as one module.

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{self, Decoration, Op, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};

/// From this version on, an entry point lists every variable that it uses, not only the inputs.
const VERSION_1_4: Word = 0x0001_0400;

pub(crate) type Id = Word;

/// From `OpFunction` to `OpFunctionEnd`.
pub(crate) type Function = Vec<Instruction>;

#[derive(Default)]
pub(crate) struct Program {
    pub version: Word,
    /// Each input's name, and the last id before its own.
    pub files: Vec<(String, Id)>,
    pub last_id: Id,
    pub capabilities: Vec<Instruction>,
    pub extensions: Vec<Instruction>,
    pub instruction_sets: Vec<Instruction>,
    pub memory_model: Option<Instruction>,
    pub entry_points: Vec<Instruction>,
    pub modes: Vec<Instruction>,
    pub strings: Vec<Instruction>,
    pub source: Option<Instruction>,
    pub names: Vec<Instruction>,
    /// By target.
    pub decorations: FxHashMap<Id, Vec<Instruction>>,
    /// Types, constants and variables.
    pub definitions: Vec<Instruction>,
    pub functions: Vec<Function>,
}

impl Program {
    pub fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn file_of(&self, id: Id) -> &str {
        &self.files[self.files.partition_point(|file| file.1 < id) - 1].0
    }

    pub fn decorations_of(&self, id: Id) -> &[Instruction] {
        self.decorations.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The operands of a decoration, if `id` has it.
    pub fn decoration(&self, id: Id, decoration: Decoration) -> Option<&[Operand]> {
        let found = self.decorations_of(id).iter().find(|it| is_decoration(it, decoration));
        found.map(|instruction| &instruction.operands[2..])
    }

    /// Redirects the uses of ids whose definitions are gone.
    pub fn replace(&mut self, replacements: &FxHashMap<Id, Id>) {
        let instructions = (self.modes.iter_mut().chain(&mut self.definitions))
            .chain(self.decorations.values_mut().flatten())
            .chain(self.functions.iter_mut().flatten());
        instructions.for_each(|instruction| replace_uses(instruction, replacements));
    }

    pub fn write(mut self) -> Result<Vec<u8>, String> {
        self.definitions = self.ordered_definitions()?;
        self.functions.sort_by_key(|function| has_body(function));
        self.list_interfaces();
        let all = || self.definitions.iter().chain(self.functions.iter().flatten());
        let defined: Vec<Id> = all().filter_map(|instruction| instruction.result_id).collect();
        let is_defined: FxHashSet<Id> = defined.iter().copied().collect();
        let is_kept = |name: &&Instruction| target(name).is_some_and(|id| is_defined.contains(&id));
        let instructions = (self.capabilities.iter().chain(&self.extensions).chain(&self.instruction_sets))
            .chain(self.memory_model.iter().chain(&self.entry_points).chain(&self.modes))
            .chain(self.strings.iter().chain(&self.source).chain(self.names.iter().filter(is_kept)))
            .chain(defined.iter().flat_map(|&id| self.decorations_of(id)))
            .chain(all());

        let mut words = vec![spirv::MAGIC_NUMBER, self.version, 0, self.last_id + 1, 0];
        for instruction in instructions {
            let start = words.len();
            instruction.assemble_into(&mut words);
            if words.len() - start > usize::from(u16::MAX) {
                return Err(format!("an Op{} exceeds SPIR-V's {} words", instruction.class.opname, u16::MAX));
            }
        }
        Ok(words.into_iter().flat_map(Word::to_le_bytes).collect())
    }

    /// A kernel may now reach any module's variables, and an interface may list more than are used.
    fn list_interfaces(&mut self) {
        let is_listed = |variable: &&Instruction| {
            variable.class.opcode == Op::Variable
                && (self.version >= VERSION_1_4
                    || variable.operands[0] == Operand::StorageClass(StorageClass::Input))
        };
        let interface: Vec<Id> =
            self.definitions.iter().filter(is_listed).flat_map(|it| it.result_id).collect();
        for entry_point in &mut self.entry_points {
            entry_point.operands.splice(3.., interface.iter().copied().map(Operand::IdRef));
        }
    }

    /// An initializer may name a variable of a later input, which has to be moved before it.
    fn ordered_definitions(&mut self) -> Result<Vec<Instruction>, String> {
        let (mut ordered, mut roots) = (Vec::new(), Vec::new());
        // The variables, and all that is made of their addresses.
        let mut waiting = FxHashMap::default();
        let mut late: FxHashSet<Id> = FxHashSet::default();
        let is_variable = |instruction: &&Instruction| instruction.class.opcode == Op::Variable;
        late.extend(self.definitions.iter().filter(is_variable).flat_map(|variable| variable.result_id));
        for definition in std::mem::take(&mut self.definitions) {
            match definition.result_id {
                Some(id) if late.contains(&id) || uses(&definition).any(|used| late.contains(&used)) => {
                    late.insert(id);
                    roots.push(id);
                    waiting.insert(id, definition);
                }
                _ => ordered.push(definition),
            }
        }

        let mut stack: Vec<(Id, bool)> = roots.into_iter().rev().map(|id| (id, false)).collect();
        let mut entered = FxHashSet::default();
        while let Some((id, is_ready)) = stack.pop() {
            if is_ready {
                ordered.extend(waiting.remove(&id));
            } else if let Some(definition) = waiting.get(&id) {
                if !entered.insert(id) {
                    return Err(format!(
                        "the initializer of a variable in '{}' leads back to its address, \
                         which SPIR-V cannot express",
                        self.file_of(id)
                    ));
                }
                stack.push((id, true));
                stack.extend(uses(definition).map(|used| (used, false)));
            }
        }
        Ok(ordered)
    }
}

pub(crate) fn has_body(function: &[Instruction]) -> bool {
    function.iter().any(|instruction| instruction.class.opcode == Op::Label)
}

pub(crate) fn is_decoration(instruction: &Instruction, decoration: Decoration) -> bool {
    instruction.operands.get(1) == Some(&Operand::Decoration(decoration))
}

/// What a name or a decoration applies to.
pub(crate) fn target(instruction: &Instruction) -> Option<Id> {
    instruction.operands.first()?.id_ref_any()
}

pub(crate) fn uses(instruction: &Instruction) -> impl Iterator<Item = Id> {
    instruction.result_type.into_iter().chain(instruction.operands.iter().filter_map(Operand::id_ref_any))
}

pub(crate) fn uses_mut(instruction: &mut Instruction) -> impl Iterator<Item = &mut Id> {
    let operands = instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut);
    instruction.result_type.iter_mut().chain(operands)
}

pub(crate) fn replace_uses(instruction: &mut Instruction, replacements: &FxHashMap<Id, Id>) {
    uses_mut(instruction).for_each(|id| *id = *replacements.get(id).unwrap_or(id));
}
