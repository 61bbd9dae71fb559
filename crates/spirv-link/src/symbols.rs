//! Binds each import to the definition of its name.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, FunctionParameterAttribute, LinkageType, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Undefined;
use crate::program::{Function, Id, Program, is_decoration, replace_uses, target, uses};
use crate::types::Types;

/// clang calls a kernel by this and its name.
const KERNEL_BODY_PREFIX: &str = "__clang_ocl_kern_imp_";

/// From the strongest claim on a name to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Export,
    Kernel,
    /// One of several equal definitions.
    Shared,
    Import,
}

#[derive(Clone, Copy)]
enum Place {
    /// An index into the program's definitions.
    Variable(usize),
    Function(usize),
}

#[derive(Clone)]
struct Symbol {
    name: String,
    role: Role,
    id: Id,
    place: Place,
}

pub(crate) fn resolve(program: &mut Program, undefined: Undefined) -> Result<(), Vec<String>> {
    let mut symbols = symbols(program);
    symbols.sort_by_key(|symbol| symbol.role);
    let all = program.definitions.iter().chain(program.functions.iter().flatten());
    let used: FxHashSet<Id> = all.flat_map(uses).collect();

    let types = Types::new(program);
    let mut binder = Binder { program, types, replacements: FxHashMap::default() };
    let (mut owners, mut kernels) = (FxHashMap::<&str, Symbol>::default(), FxHashMap::default());
    let mut errors = Vec::new();
    for symbol in &symbols {
        let (name, file) = (symbol.name.as_str(), binder.program.file_of(symbol.id).to_owned());
        let kernel = name.strip_prefix(KERNEL_BODY_PREFIX).filter(|kernel| kernels.contains_key(kernel));
        let name = kernel.filter(|_| !owners.contains_key(name)).unwrap_or(name);
        let owner = owners.entry(name).or_insert_with(|| symbol.clone());
        let owner_file = binder.program.file_of(owner.id).to_owned();
        let is_second_kernel = symbol.role == Role::Kernel && kernels.insert(name, symbol.id).is_some();
        let is_owner = owner.id == symbol.id;
        match symbol.role {
            // Other compilers export a kernel's body under the kernel's own name.
            Role::Kernel if !is_second_kernel && file == owner_file => {}
            Role::Export | Role::Shared if is_owner => {}
            Role::Export | Role::Kernel => {
                errors.push(format!("'{name}' is defined in both '{owner_file}' and '{file}'"));
            }
            Role::Import
                if owner.role == Role::Import
                    && !is_from_driver(binder.program, symbol)
                    && undefined == Undefined::Refuse
                    && used.contains(&symbol.id) =>
            {
                errors.push(format!("undefined reference to '{name}' in '{file}'"));
            }
            Role::Import if is_owner => {}
            Role::Shared | Role::Import => {
                if let Err(why) = binder.bind(symbol, owner) {
                    errors.push(format!(
                        "'{name}' in '{file}' does not match the one in '{owner_file}': {why}"
                    ));
                }
            }
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let replacements = binder.replacements;
    let is_kept =
        |instruction: &Instruction| instruction.result_id.is_none_or(|id| !replacements.contains_key(&id));
    program.definitions.retain(is_kept);
    program.functions.retain(|function| is_kept(&function[0]));
    program.replace(&replacements);
    drop_ambiguous_names(program);
    Ok(())
}

/// The variables and functions, in the inputs' order.
fn places(program: &Program) -> impl Iterator<Item = (Id, Place)> {
    let variables = program.definitions.iter().enumerate().filter(|(_, it)| it.class.opcode == Op::Variable);
    let variables = variables.map(|(index, variable)| (variable.result_id, Place::Variable(index)));
    let functions = program.functions.iter().enumerate();
    let functions = functions.map(|(index, function)| (function[0].result_id, Place::Function(index)));
    variables.chain(functions).filter_map(|(id, place)| Some((id?, place)))
}

fn symbols(program: &Program) -> Vec<Symbol> {
    let kernel_names: FxHashMap<Id, &String> = (program.entry_points.iter())
        .filter_map(|entry_point| match &entry_point.operands[..] {
            [_, Operand::IdRef(id), Operand::LiteralString(name), ..] => Some((*id, name)),
            _ => None,
        })
        .collect();
    let symbol = |(id, place)| {
        let (name, role) =
            match (kernel_names.get(&id), program.decoration(id, Decoration::LinkageAttributes)) {
                (Some(&name), _) => (name, Role::Kernel),
                (_, Some([Operand::LiteralString(name), Operand::LinkageType(linkage)])) => match linkage {
                    LinkageType::Export => (name, Role::Export),
                    LinkageType::LinkOnceODR => (name, Role::Shared),
                    LinkageType::Import => (name, Role::Import),
                },
                _ => return None,
            };
        Some(Symbol { name: name.clone(), role, id, place })
    };
    places(program).filter_map(symbol).collect()
}

fn is_from_driver(program: &Program, symbol: &Symbol) -> bool {
    program.decoration(symbol.id, Decoration::BuiltIn).is_some() || symbol.name.contains("__spirv_")
}

/// Drivers go by names, so a private function or variable loses one that something else has too.
fn drop_ambiguous_names(program: &mut Program) {
    let symbols = symbols(program);
    let mut private: FxHashSet<Id> = places(program).map(|(id, _)| id).collect();
    symbols.iter().for_each(|symbol| _ = private.remove(&symbol.id));
    let mut taken: FxHashSet<Operand> = symbols.iter().map(|symbol| symbol.name.as_str().into()).collect();
    program.names.retain(|name| {
        target(name).is_none_or(|id| !private.contains(&id)) || taken.insert(name.operands[1].clone())
    });
}

struct Binder<'a> {
    program: &'a mut Program,
    types: Types,
    replacements: FxHashMap<Id, Id>,
}

impl Binder<'_> {
    /// Makes `import` stand for `owner`. The error says how they differ.
    fn bind(&mut self, import: &Symbol, owner: &mut Symbol) -> Result<(), String> {
        if let (Role::Kernel, Place::Function(index)) = (owner.role, owner.place) {
            owner.id = self.callable_copy(index, owner.id);
            (owner.role, owner.place) = (Role::Export, Place::Function(self.program.functions.len() - 1));
        }
        self.program.decorations.remove(&import.id);
        match (import.place, owner.place) {
            (Place::Variable(from), Place::Variable(to)) => {
                let [ty, owner_ty] = [from, to].map(|index| type_of(&self.program.definitions[index]));
                if ty == owner_ty {
                    self.replacements.insert(import.id, owner.id);
                } else if self.types.are_compatible(ty, owner_ty) {
                    let cast =
                        vec![Operand::LiteralSpecConstantOpInteger(Op::Bitcast), Operand::IdRef(owner.id)];
                    self.program.definitions[from] =
                        Instruction::new(Op::SpecConstantOp, Some(ty), Some(import.id), cast);
                } else {
                    return Err("their address spaces differ".into());
                }
            }
            (Place::Function(from), Place::Function(to)) => {
                let [caller, callee] = [from, to].map(|index| head(&self.program.functions[index]).to_vec());
                self.compare(&caller, &callee)?;
                // An adapter keeps the caller's `ByVal`, without which the callee would write to the original.
                let passing = |it| (type_of(it), self.is_by_value(it));
                if caller.iter().map(passing).eq(callee.iter().map(passing)) {
                    self.replacements.insert(import.id, owner.id);
                } else {
                    self.program.functions[from] = self.adapter(caller, &callee, owner.id);
                }
            }
            _ => return Err("one is a function and the other a variable".into()),
        }
        Ok(())
    }

    fn compare(&self, caller: &[Instruction], callee: &[Instruction]) -> Result<(), String> {
        if caller.len() != callee.len() {
            return Err(format!("they take {} and {} arguments", caller.len() - 1, callee.len() - 1));
        }
        for (index, (given, wanted)) in caller.iter().zip(callee).enumerate() {
            let is_copied = self.is_by_value(given)
                || self.is_by_value(wanted)
                || [given, wanted].iter().all(|it| self.types.points_to_private_struct(type_of(it)));
            let (given, wanted) = (type_of(given), type_of(wanted));
            if !self.types.are_compatible(given, wanted)
                || (is_copied && self.types.pointee_size(given) != self.types.pointee_size(wanted))
            {
                let part = if index == 0 { "their results".into() } else { format!("argument {index}") };
                return Err(format!("the types of {part} differ"));
            }
        }
        Ok(())
    }

    /// Whether the parameter points to a copy that the call makes.
    fn is_by_value(&self, parameter: &Instruction) -> bool {
        let by_value = Operand::FunctionParameterAttribute(FunctionParameterAttribute::ByVal);
        let mut decorations = parameter.result_id.into_iter().flat_map(|id| self.program.decorations_of(id));
        decorations.any(|decoration| decoration.operands.contains(&by_value))
    }

    /// A function with the head of `caller`, which calls `callee` and casts the pointers that differ.
    fn adapter(&mut self, caller: Function, callee: &[Instruction], callee_id: Id) -> Function {
        let mut body = vec![Instruction::new(Op::Label, None, Some(self.program.new_id()), Vec::new())];
        let mut emit = |opcode, ty, operands| {
            let id = self.program.new_id();
            body.push(Instruction::new(opcode, Some(ty), Some(id), operands));
            Operand::IdRef(id)
        };
        let mut operands = vec![Operand::IdRef(callee_id)];
        for (given, wanted) in caller.iter().zip(callee).skip(1) {
            let value = Operand::IdRef(given.result_id.unwrap_or_default());
            let is_same = type_of(given) == type_of(wanted);
            operands.push(if is_same { value } else { emit(Op::Bitcast, type_of(wanted), vec![value]) });
        }
        let (wanted, given) = (type_of(&caller[0]), type_of(&callee[0]));
        let result = emit(Op::FunctionCall, given, operands);
        let result = if given == wanted { result } else { emit(Op::Bitcast, wanted, vec![result]) };
        let exit =
            if self.types.is_void(wanted) { (Op::Return, vec![]) } else { (Op::ReturnValue, vec![result]) };
        let end = [exit, (Op::FunctionEnd, vec![])]
            .map(|(op, operands)| Instruction::new(op, None, None, operands));
        caller.into_iter().chain(body).chain(end).collect()
    }

    /// An entry point may not be called, so this appends a private copy of it.
    fn callable_copy(&mut self, index: usize, id: Id) -> Id {
        let mut copy = self.program.functions[index].clone();
        let mut ids = FxHashMap::default();
        for id in copy.iter_mut().filter_map(|instruction| instruction.result_id.as_mut()) {
            let old = std::mem::replace(id, self.program.new_id());
            ids.insert(old, *id);
            let mut decorations = self.program.decorations_of(old).to_vec();
            decorations.retain(|decoration| !is_decoration(decoration, Decoration::LinkageAttributes));
            decorations.iter_mut().for_each(|decoration| replace_uses(decoration, &ids));
            self.program.decorations.insert(*id, decorations);
        }
        copy.iter_mut().for_each(|instruction| replace_uses(instruction, &ids));
        // Messages name the copy's file too.
        self.program.files.push((self.program.file_of(id).to_owned(), ids[&id] - 1));
        self.program.functions.push(copy);
        ids[&id]
    }
}

/// The `OpFunction` and the parameters.
fn head(function: &Function) -> &[Instruction] {
    let count = function[1..].iter().take_while(|it| it.class.opcode == Op::FunctionParameter).count();
    &function[..=count]
}

fn type_of(instruction: &Instruction) -> Id {
    instruction.result_type.unwrap_or_default()
}
