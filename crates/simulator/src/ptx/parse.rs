//! Reads a module's directives: its variables, which it puts in memory, and its functions and their scopes.

use std::collections::HashMap;

use super::lex::{Result, Tokens};
use super::{
    FRAME, Function, Module, Op, Operand, Register, SPECIAL_REGISTERS, SharedVariable, Slot, Space,
    TEMPORARIES, Type, WARP_SIZE,
};
use crate::memory::{Kind, Memory};

const BANK_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy)]
pub(super) enum Name {
    /// The first of those that `%r<count>` declares, or the only one.
    Registers {
        first: Register,
        count: usize,
        bits: u32,
    },
    /// Its address in its own space is the sum.
    Variable {
        space: Space,
        base: Operand,
        offset: u64,
        size: u64,
    },
    Function(usize),
    Label(usize),
}

#[derive(Default)]
struct Scope<'a> {
    names: HashMap<&'a str, Name>,
    /// The branches whose labels may be still to come.
    branches: Vec<(usize, &'a str)>,
}

pub(super) struct Parser<'a> {
    pub tokens: Tokens<'a>,
    pub module: Module,
    /// The one being read.
    pub function: Function,
    pub branch_tables: HashMap<&'a str, Vec<&'a str>>,
    memory: &'a mut Memory,
    scopes: Vec<Scope<'a>>,
    constants: HashMap<u64, usize>,
    param_bytes: u64,
}

/// What a declaration says before its names.
#[derive(Clone, Copy)]
struct Element {
    ty: Type,
    align: u64,
}

pub fn parse(text: &str, memory: &mut Memory) -> Result<Module> {
    let bank = memory.allocate(BANK_BYTES, Kind::Variable).map_err(|_| "out of memory")?;
    let mut parser = Parser {
        tokens: Tokens::new(text),
        // Addresses of the bank's serve, since they are this module's own and none can be run.
        module: Module { bank, first_function: bank + BANK_BYTES, ..Module::default() },
        function: Function::default(),
        branch_tables: HashMap::new(),
        memory,
        scopes: vec![Scope::default()],
        constants: HashMap::new(),
        param_bytes: 0,
    };
    while !parser.tokens.peek().is_empty() {
        parser.item().map_err(|problem| format!("line {}: {problem}", parser.tokens.line()))?;
    }
    Ok(parser.module)
}

/// Takes room at the end of `used`, and gives its offset.
fn place(used: &mut u64, size: u64, align: u64) -> u64 {
    let offset = used.next_multiple_of(align);
    *used = offset + size;
    offset
}

impl<'a> Parser<'a> {
    pub fn constant(&mut self, value: u64) -> Operand {
        let rows = &mut self.module.constants;
        Operand::Constant(*self.constants.entry(value).or_insert_with(|| {
            rows.push([value; WARP_SIZE]);
            rows.len() - 1
        }))
    }

    pub fn find(&self, name: &str) -> Result<Name> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let numbered =
            |scope: &Scope| match (*scope.names.get(stem)?, name[stem.len()..].parse::<usize>().ok()?) {
                (Name::Registers { first, count, bits }, index) if index < count => {
                    Some(Name::Registers { first: first + index, count: 0, bits })
                }
                _ => None,
            };
        let found = self
            .scopes
            .iter()
            .rev()
            .find_map(|scope| scope.names.get(name).copied().or_else(|| numbered(scope)));
        found.ok_or_else(|| format!("'{name}' is not declared"))
    }

    fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("the module's scope stays")
    }

    /// Notes that the next operation branches to `label`.
    pub fn aim_at(&mut self, label: &'a str) {
        let branch = self.module.code.len();
        self.scope().branches.push((branch, label));
    }

    fn item(&mut self) -> Result {
        match self.tokens.next()? {
            ".target" => {
                let number = self.tokens.next()?.trim_matches(|c: char| !c.is_ascii_digit());
                self.module.target = number.parse().map_err(|_| "unknown target")?;
                self.tokens.skip_line();
            }
            ".version" | ".address_size" | ".file" | ".loc" | ".pragma" => self.tokens.skip_line(),
            ".section" => self.tokens.skip_through("}")?,
            ".visible" | ".weak" | ".extern" | ".common" => {}
            directive @ (".entry" | ".func") => self.function(directive == ".entry")?,
            directive => self.declarations(directive)?,
        }
        Ok(())
    }

    fn function(&mut self, is_kernel: bool) -> Result {
        self.function =
            Function { is_kernel, registers: TEMPORARIES.end, frame_align: 1, ..Function::default() };
        self.param_bytes = 0;
        self.scopes.push(Scope::default());
        self.function.results = self.parameters()?;
        let name = self.tokens.next()?;
        self.function.name = name.into();
        self.function.params = self.parameters()?;
        let functions = &mut self.module.functions;
        let declared = *self.scopes[0].names.entry(name).or_insert_with(|| {
            functions.push(Function { name: name.into(), ..Function::default() });
            Name::Function(functions.len() - 1)
        });
        let Name::Function(index) = declared else { return Err(format!("'{name}' is no function")) };
        while !matches!(self.tokens.peek(), "{" | ";") {
            match self.tokens.next()? {
                ".maxntid" | ".reqntid" => {
                    let mut threads = self.tokens.integer()?;
                    while self.tokens.eat(",") {
                        threads *= self.tokens.integer()?;
                    }
                    self.function.max_threads = Some(threads);
                }
                ".pragma" => self.tokens.skip_through(";")?,
                _ => {}
            }
        }
        if self.tokens.next()? == ";" {
            self.scopes.pop();
            return Ok(());
        }
        self.function.start = Some(self.module.code.len());
        while self.scopes.len() > 1 {
            self.statement()?;
        }
        self.emit(None, Op::Return);
        self.module.functions[index] = std::mem::take(&mut self.function);
        self.scope().branches.pop().map_or(Ok(()), |(_, label)| Err(format!("there is no label '{label}'")))
    }

    fn parameters(&mut self) -> Result<Vec<Slot>> {
        let mut slots = Vec::new();
        if self.tokens.eat("(") {
            while !self.tokens.eat(")") {
                let directive = self.tokens.next()?;
                let element = self.element()?;
                let directive = if self.function.is_kernel { ".entry" } else { directive };
                let name = self.declaration(directive, element)?;
                slots.push(self.slot(name)?);
                self.tokens.eat(",");
            }
        }
        Ok(slots)
    }

    pub fn slot(&self, name: Name) -> Result<Slot> {
        match name {
            Name::Registers { first, .. } => Ok(Slot::Value(Operand::Register(first))),
            Name::Variable { space: Space::Local | Space::Param, offset, size, .. } => {
                Ok(Slot::Bytes { offset, size })
            }
            _ => Err("expected a register or a parameter".into()),
        }
    }

    fn statement(&mut self) -> Result {
        match self.tokens.next()? {
            "{" => self.scopes.push(Scope::default()),
            "}" => {
                let Scope { names, branches } = self.scopes.pop().expect("a function has a scope");
                for (branch, label) in branches {
                    match names.get(label) {
                        Some(&Name::Label(target)) => self.module.code[branch].op = Op::Branch(target),
                        _ => self.scope().branches.push((branch, label)),
                    }
                }
            }
            ";" => {}
            ".loc" => self.tokens.skip_line(),
            ".pragma" => self.tokens.skip_through(";")?,
            directive if directive.starts_with('.') => self.declarations(directive)?,
            label if self.tokens.eat(":") => self.label(label)?,
            first => self.instruction(first)?,
        }
        Ok(())
    }

    fn label(&mut self, label: &'a str) -> Result {
        if self.tokens.eat(".callprototype") || self.tokens.eat(".calltargets") {
            self.tokens.skip_through(";")?;
        } else if self.tokens.eat(".branchtargets") {
            while !self.tokens.eat(";") {
                self.branch_tables.entry(label).or_default().push(self.tokens.next()?);
                self.tokens.eat(",");
            }
        } else {
            let target = self.module.code.len();
            self.scope().names.insert(label, Name::Label(target));
        }
        Ok(())
    }

    fn element(&mut self) -> Result<Element> {
        let (mut ty, mut align, mut is_pointer) = (None, None, false);
        while let Some(word) = self.tokens.peek().strip_prefix('.') {
            self.tokens.next()?;
            match word {
                "align" if is_pointer => drop(self.tokens.integer()?),
                "align" => align = Some(self.tokens.integer()?),
                "ptr" => is_pointer = true,
                _ if is_pointer => {}
                _ => ty = Some(Type::parse(word).ok_or_else(|| format!("'.{word}' is not simulated"))?),
            }
        }
        let ty = ty.ok_or("expected a type")?;
        Ok(Element { ty, align: align.unwrap_or(ty.bytes()) })
    }

    fn declarations(&mut self, directive: &str) -> Result {
        let element = self.element()?;
        self.declaration(directive, element)?;
        while self.tokens.eat(",") {
            self.declaration(directive, element)?;
        }
        self.tokens.expect(";")
    }

    /// A kernel's parameter has the directive `.entry`.
    fn declaration(&mut self, directive: &str, Element { ty, align }: Element) -> Result<Name> {
        let name = self.tokens.next()?;
        let mut size = Some(ty.bytes());
        while self.tokens.eat("[") {
            let count = if self.tokens.peek() == "]" { None } else { Some(self.tokens.integer()?) };
            size = size.zip(count).map(|(size, count)| size * count);
            self.tokens.expect("]")?;
        }
        let declared = match (directive, size) {
            (".reg", _) => {
                let mut count = 0;
                if self.tokens.eat("<") {
                    count = self.tokens.integer()? as usize;
                    self.tokens.expect(">")?;
                }
                let first = self.function.registers;
                self.function.registers += count.max(1);
                Name::Registers { first, count, bits: ty.bits }
            }
            (".entry", Some(size)) => {
                let offset = place(&mut self.param_bytes, size, align);
                Name::Variable {
                    space: Space::Param,
                    base: self.constant(Space::Param.start()),
                    offset,
                    size,
                }
            }
            (".local" | ".param", Some(size)) => {
                let function = &mut self.function;
                function.frame_align = function.frame_align.max(align);
                function.local_bytes += if directive == ".local" { size } else { 0 };
                let offset = place(&mut function.frame_bytes, size, align);
                Name::Variable { space: Space::Local, base: Operand::Register(FRAME), offset, size }
            }
            (".shared", _) => {
                let base = Operand::Fixed(SPECIAL_REGISTERS.len() + self.module.shared.len());
                self.module.shared.push(SharedVariable { size, align });
                Name::Variable { space: Space::Shared, base, offset: 0, size: size.unwrap_or(0) }
            }
            (".global", _) => return self.variable(name, Space::Global, size, Element { ty, align }),
            (".const", _) => return self.variable(name, Space::Const, size, Element { ty, align }),
            _ => return Err(format!("cannot declare '{name}' with '{directive}'")),
        };
        self.scope().names.insert(name, declared);
        Ok(declared)
    }

    fn variable(&mut self, name: &'a str, space: Space, size: Option<u64>, element: Element) -> Result<Name> {
        let mut bytes = Vec::new();
        if self.tokens.eat("=") {
            self.initializer(element.ty, &mut bytes)?;
        }
        let size = size.unwrap_or(bytes.len() as u64);
        let (address, generic) = if let Ok(Name::Variable { offset, .. }) = self.find(name)
            && self.scopes.len() == 1
        {
            // It was declared `.extern` first.
            (offset, self.module.variables[name].0)
        } else if space == Space::Const {
            let offset = place(&mut self.module.bank_bytes, size, element.align);
            (space.start() + offset, self.module.bank + offset)
        } else {
            // No more aligned than it asks to be.
            let start =
                self.memory.allocate(element.align + size, Kind::Variable).map_err(|_| "out of memory")?;
            (start + element.align, start + element.align)
        };
        if size > 0 {
            let place = self.memory.locate(generic, size).ok_or("there is over 64 KB of constant data")?;
            // SAFETY: no more is written than the variable has.
            unsafe { place.copy_from(bytes.as_ptr(), bytes.len().min(size as usize)) };
        }
        self.module.variables.insert(name.into(), (generic, size));
        let declared = Name::Variable { space, base: self.constant(0), offset: address, size };
        self.scope().names.insert(name, declared);
        Ok(declared)
    }

    fn initializer(&mut self, ty: Type, bytes: &mut Vec<u8>) -> Result {
        if !self.tokens.eat("{") {
            let value = self.initial_value(ty)?;
            bytes.extend(&value.to_le_bytes()[..ty.bytes() as usize]);
            return Ok(());
        }
        while !self.tokens.eat("}") {
            self.initializer(ty, bytes)?;
            self.tokens.eat(",");
        }
        Ok(())
    }

    fn initial_value(&mut self, ty: Type) -> Result<u64> {
        if self.tokens.at_number() {
            let number = self.tokens.number()?.bits(ty.bits);
            if !self.tokens.eat("(") {
                return Ok(number);
            }
            // The number is a mask, which picks a byte of an address.
            let whole = self.initial_value(Type::U64)?;
            return self.tokens.expect(")").map(|()| (whole & number) >> number.trailing_zeros());
        }
        let is_generic = self.tokens.eat("generic") && self.tokens.eat("(");
        let name = self.tokens.next()?;
        let address = match self.find(name)? {
            Name::Function(index) => self.module.first_function + index as u64,
            Name::Variable { space: Space::Const, .. } if is_generic => self.module.variables[name].0,
            Name::Variable { space: Space::Global | Space::Const, offset, .. } => offset,
            _ => return Err(format!("the address of '{name}' is no constant")),
        };
        if is_generic {
            self.tokens.expect(")")?;
        }
        Ok(address.wrapping_add(self.tokens.offset()?))
    }
}
