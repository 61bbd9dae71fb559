//! Decodes one input, and sorts its instructions into the program's sections under new ids.

use rspirv::binary::{self, Consumer, ParseAction};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{self, Capability, Op, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Input;
use crate::program::{Function, Id, Program, target, uses, uses_mut};

const HEADER_WORDS: usize = 5;

pub(crate) fn add(program: &mut Program, input: &Input) -> Result<(), String> {
    let Decoded { version, mut instructions } = decode(input.bytes)?;
    let kernel = [Operand::Capability(Capability::Kernel)];
    if !instructions.iter().any(|it| it.class.opcode == Op::Capability && it.operands == kernel) {
        return Err("it is not a module for OpenCL".into());
    }
    program.version = program.version.max(version);
    program.files.push((input.name.to_owned(), program.last_id));
    renumber(program, &mut instructions)?;
    drop_debug_information(&mut instructions);

    let mut function: Option<Function> = None;
    for instruction in instructions {
        match (instruction.class.opcode, &mut function) {
            (Op::Function, None) => function = Some(vec![instruction]),
            (Op::Function, Some(_)) => return Err("a function has no end".into()),
            (opcode, Some(body)) => {
                body.push(instruction);
                program.functions.extend(function.take_if(|_| opcode == Op::FunctionEnd));
            }
            (_, None) => add_global(program, instruction)?,
        }
    }
    function.map_or(Ok(()), |_| Err("a function has no end".into()))
}

fn add_global(program: &mut Program, mut instruction: Instruction) -> Result<(), String> {
    let once = |list: &mut Vec<_>, new| list.extend((!list.contains(&new)).then_some(new));
    match instruction.class.opcode {
        Op::Capability => once(&mut program.capabilities, instruction),
        Op::Extension => once(&mut program.extensions, instruction),
        Op::ExtInstImport => program.instruction_sets.push(instruction),
        Op::MemoryModel => {
            if *program.memory_model.get_or_insert_with(|| instruction.clone()) != instruction {
                return Err(format!(
                    "its address size or memory model differs from '{}'",
                    program.files[0].0
                ));
            }
        }
        Op::EntryPoint => program.entry_points.push(instruction),
        Op::ExecutionMode | Op::ExecutionModeId => program.modes.push(instruction),
        Op::String => program.strings.push(instruction),
        // Drivers take the language's version from this, and the newest covers the others.
        Op::Source => {
            instruction.operands.truncate(2);
            let sources = program.source.take().into_iter().chain([instruction]);
            program.source = sources.max_by_key(|source| source.operands[1].unwrap_literal_bit32());
        }
        Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed | Op::DecorationGroup => {}
        Op::Name | Op::MemberName => program.names.push(instruction),
        Op::GroupDecorate => {
            let mut ids = uses(&instruction);
            let group = ids.next().map_or(Vec::new(), |group| program.decorations_of(group).to_vec());
            for id in ids {
                for mut decoration in group.iter().cloned() {
                    decoration.operands[0] = Operand::IdRef(id);
                    program.decorations.entry(id).or_default().push(decoration);
                }
            }
        }
        Op::GroupMemberDecorate => return Err("OpGroupMemberDecorate is not supported".into()),
        opcode => match target(&instruction).filter(|_| opcode.is_annotation()) {
            Some(id) => program.decorations.entry(id).or_default().push(instruction),
            None => program.definitions.push(instruction),
        },
    }
    Ok(())
}

fn renumber(program: &mut Program, instructions: &mut [Instruction]) -> Result<(), String> {
    let mut ids = FxHashMap::default();
    for id in instructions.iter_mut().filter_map(|instruction| instruction.result_id.as_mut()) {
        let old = std::mem::replace(id, program.new_id());
        if ids.insert(old, *id).is_some() {
            return Err(format!("it defines the id {old} twice"));
        }
    }
    for id in instructions.iter_mut().flat_map(uses_mut) {
        *id = *ids.get(id).ok_or_else(|| format!("it does not define the id {id}"))?;
    }
    Ok(())
}

fn drop_debug_information(instructions: &mut Vec<Instruction>) {
    let mut sets: FxHashSet<Id> = FxHashSet::default();
    instructions.retain(|instruction| match (instruction.class.opcode, &instruction.operands[..]) {
        (Op::Line | Op::NoLine, _) => false,
        (Op::ExtInstImport, [Operand::LiteralString(name)])
            if name.starts_with("NonSemantic.")
                || name == "OpenCL.DebugInfo.100"
                || name == "SPIRV.debug" =>
        {
            sets.extend(instruction.result_id);
            false
        }
        (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [Operand::IdRef(set), ..]) => !sets.contains(set),
        _ => true,
    });
}

#[derive(Default)]
struct Decoded {
    version: Word,
    instructions: Vec<Instruction>,
}

/// rspirv trusts word counts, and misreads an `OpSpecConstantOp` with a list of operands. So the
/// counts are checked first, and such an instruction is shown to it as the operation inside.
fn decode(bytes: &[u8]) -> Result<Decoded, String> {
    let (chunks, rest) = bytes.as_chunks();
    let words: Vec<Word> = chunks.iter().copied().map(Word::from_le_bytes).collect();
    if words.first() != Some(&spirv::MAGIC_NUMBER) {
        return Err("it is not a little-endian SPIR-V module".into());
    }
    let damaged = || "it is cut short or damaged".to_owned();
    let (header, mut body) =
        words.split_at_checked(HEADER_WORDS).filter(|_| rest.is_empty()).ok_or_else(damaged)?;
    let (mut plain, mut is_wrapped) = (header.to_vec(), Vec::new());
    while let Some(&first) = body.first() {
        let count = first >> 16;
        let instruction;
        (instruction, body) =
            body.split_at_checked(count as usize).filter(|_| count > 0).ok_or_else(damaged)?;
        is_wrapped.push(first & 0xffff == Op::SpecConstantOp as Word);
        match *instruction {
            _ if is_wrapped.last() == Some(&false) => plain.extend(instruction),
            [_, ty, id, opcode, ref operands @ ..]
                if opcode <= 0xffff && opcode != Op::SpecConstantOp as Word =>
            {
                plain.extend([(count - 1) << 16 | opcode, ty, id].iter().chain(operands));
            }
            _ => return Err(damaged()),
        }
    }

    let mut decoded = Decoded::default();
    binary::parse_words(&plain, &mut decoded).map_err(|error| error.to_string())?;
    for (instruction, _) in decoded.instructions.iter_mut().zip(is_wrapped).filter(|it| it.1) {
        let mut operands = std::mem::take(&mut instruction.operands);
        operands.insert(0, Operand::LiteralSpecConstantOpInteger(instruction.class.opcode));
        *instruction =
            Instruction::new(Op::SpecConstantOp, instruction.result_type, instruction.result_id, operands);
    }
    Ok(decoded)
}

impl Consumer for Decoded {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.version = header.version;
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.instructions.push(instruction);
        ParseAction::Continue
    }
}
