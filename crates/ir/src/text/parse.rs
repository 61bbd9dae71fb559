//! Reads the text form, line by line. It does not verify what it reads.

use std::str::FromStr;

use kernc_intern::Symbol;
use rustc_hash::FxHashMap;

use super::Module;
use super::names::Named;
use crate::{
    Access, Aggregate, Assembly, Block, Flags, Function, Global, Inst, Intrinsic, Kernel, Op, Origin,
    Passing, Relocation, Scalar, Signature, Slot, Target, Terminator, Type, Unroll, Value,
};

pub(super) type Result<T> = std::result::Result<T, String>;

pub fn parse(text: &str) -> Result<Module> {
    let lines = text.lines().enumerate().map(|(index, line)| Words::new(index + 1, line));
    let mut lines = lines.filter(|line| !line.words.is_empty());
    let mut module = Module::default();
    while let Some(mut line) = lines.next() {
        if line.eat("global") {
            module.globals.push(line.global()?);
            continue;
        }
        let mut body = Vec::new();
        loop {
            match lines.next() {
                Some(last) if last.words == ["}"] => break,
                Some(next) => body.push(next),
                None => return line.expected("a global, or a function that ends with `}`"),
            }
        }
        module.functions.push(Body::parse(line, body)?);
    }
    Ok(module)
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || "_.%@$->".contains(c)
}

/// The words of one line.
pub(super) struct Words<'t> {
    line: usize,
    words: Vec<&'t str>,
    next: usize,
}

impl<'t> Words<'t> {
    fn new(line: usize, mut text: &'t str) -> Self {
        let mut words = Vec::new();
        loop {
            text = text.trim_start();
            let length = match text.chars().next() {
                None | Some(';') => return Self { line, words, next: 0 },
                Some('"') => text[1..].find('"').map_or(text.len(), |end| end + 2),
                Some(c) if is_word_char(c) => text.find(|c| !is_word_char(c)).unwrap_or(text.len()),
                Some(c) => c.len_utf8(),
            };
            words.push(&text[..length]);
            text = &text[length..];
        }
    }

    /// The next word; empty at the end of the line.
    fn peek(&self) -> &'t str {
        self.words.get(self.next).copied().unwrap_or("")
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        Err(format!("line {}: expected {what}, found `{}`", self.line, self.peek()))
    }

    fn try_take<T>(&mut self, read: impl FnOnce(&'t str) -> Option<T>) -> Option<T> {
        read(self.peek()).inspect(|_| self.next += 1)
    }

    pub(super) fn take<T>(&mut self, what: &str, read: impl FnOnce(&'t str) -> Option<T>) -> Result<T> {
        self.try_take(read).map_or_else(|| self.expected(what), Ok)
    }

    pub(super) fn eat(&mut self, word: &str) -> bool {
        self.try_take(|next| (next == word).then_some(())).is_some()
    }

    pub(super) fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    fn end(&self) -> Result<()> {
        if self.peek().is_empty() { Ok(()) } else { self.expected("the end of the line") }
    }

    fn named<T: Named>(&mut self) -> Result<T> {
        self.take(T::KIND, T::named)
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Result<T> {
        self.take("a number", |word| word.parse().ok())
    }

    pub(super) fn number_after<T: FromStr>(&mut self, word: &str) -> Result<T> {
        self.expect(word)?;
        self.number()
    }

    fn optional_number<T: FromStr>(&mut self, word: &str) -> Result<Option<T>> {
        self.eat(word).then(|| self.number()).transpose()
    }

    fn flags(&mut self) -> Flags {
        let named = |word: &str| Flags::all().iter_names().find(|(name, _)| name.eq_ignore_ascii_case(word));
        std::iter::from_fn(|| self.try_take(named)).map(|(_, flag)| flag).collect()
    }

    fn word(&mut self) -> Result<&'t str> {
        self.take("a name", |word| word.starts_with(is_word_char).then_some(word))
    }

    pub(super) fn link_name(&mut self) -> Result<Symbol> {
        match self.take("`@`", |word| word.strip_prefix('@'))? {
            "" => self.quoted().map(Symbol::new),
            name => Ok(Symbol::new(name)),
        }
    }

    fn quoted(&mut self) -> Result<&'t str> {
        self.take("a string", |word| word.strip_prefix('"')?.strip_suffix('"'))
    }

    fn hexadecimal(&mut self) -> Result<Vec<u8>> {
        let hex = self.quoted()?;
        let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
        bytes.collect::<Option<_>>().ok_or(format!("line {}: invalid bytes", self.line))
    }

    /// Items in parentheses, or none without them.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        if self.eat("(") {
            while !self.eat(")") {
                if !items.is_empty() {
                    self.expect(",")?;
                }
                items.push(item(self)?);
            }
        }
        Ok(items)
    }

    fn ty(&mut self) -> Result<Type> {
        self.take("a type", |word| {
            let (scalar, lanes) = word.split_once('x').unwrap_or((word, "1"));
            Some(Type { scalar: Scalar::named(scalar)?, lanes: lanes.parse().ok()? })
        })
    }

    fn passing(&mut self) -> Result<Passing> {
        let signed = self.eat("sext");
        if signed || self.eat("zext") {
            Ok(Passing::Narrow { ty: self.ty()?, signed })
        } else if self.eat("in_place") {
            Ok(Passing::InPlace)
        } else if self.eat("aggregate") {
            let (size, align) = (self.number_after("(")?, self.number_after("align")?);
            let (is_blank, mut scalars) = (self.eat("blank"), Vec::new());
            while !self.eat(")") {
                let offset = self.number_after(",")?;
                self.expect(":")?;
                scalars.push((offset, self.ty()?));
            }
            Ok(Passing::Aggregate(Aggregate { size, align, scalars, is_blank }))
        } else {
            self.ty().map(Passing::Value)
        }
    }

    fn signature(&mut self) -> Result<Signature> {
        let params = self.list(Self::passing)?;
        let named_params = self.optional_number("variadic")?;
        self.expect("->")?;
        Ok(Signature { params, named_params, result: self.passing()? })
    }

    fn access(&mut self) -> Result<Access> {
        Ok(Access { align: self.number_after("align")?, volatile: self.eat("volatile") })
    }

    fn global(&mut self) -> Result<Global> {
        let mut global = Global {
            name: self.link_name()?,
            linkage: self.named()?,
            space: self.named()?,
            size: self.number_after("size")?,
            align: self.number_after("align")?,
            read_only: self.eat("read_only"),
            thread_local: self.eat("thread_local"),
            in_constant_bank: self.eat("in_constant_bank"),
            bytes: Vec::new(),
            relocations: Vec::new(),
        };
        if self.eat("bytes") {
            global.bytes = self.hexadecimal()?;
        }
        while self.eat("relocation") {
            let (offset, target) = (self.number()?, self.link_name()?);
            global.relocations.push(Relocation {
                offset,
                target,
                addend: self.number()?,
                space: self.named()?,
            });
        }
        self.end().map(|()| global)
    }

    fn op(&mut self, ty: Type) -> Result<Op> {
        let word = self.word()?;
        let plain = None
            .or_else(|| Named::named(word).map(Op::Unary))
            .or_else(|| Named::named(word).map(Op::Binary))
            .or_else(|| Named::named(word).map(Op::Compare))
            .or_else(|| Named::named(word).map(Op::Convert));
        if let Some(op) = plain {
            return Ok(op);
        }
        Ok(match word {
            "const" => Op::Const(self.take("a constant", |word| constant(word, ty))?),
            "undef" => Op::Undef,
            "slot_address" => {
                Op::SlotAddress(Slot(self.take("a slot", |word| word.strip_prefix('$')?.parse().ok())?))
            }
            "address" => Op::Address(self.link_name()?),
            "thread_local_address" => Op::ThreadLocalAddress(self.link_name()?),
            "select" => Op::Select,
            "ptradd" => Op::PtrAdd,
            "load" => Op::Load(self.access()?),
            "store" => Op::Store(self.access()?),
            "copy" => Op::Copy(self.access()?),
            "fill" => Op::Fill(self.access()?),
            "atomic" => Op::Atomic(self.named()?, self.named()?, self.named()?),
            "compose" => Op::Compose,
            "extract" => Op::Extract,
            "insert" => Op::Insert,
            "shuffle" => Op::Shuffle(self.list(Self::number)?.into()),
            "call" => Op::Call(self.link_name()?, self.signature()?.into()),
            "call_indirect" => Op::CallIndirect(self.signature()?.into()),
            "selector" => Op::Selector(self.link_name()?),
            "va_start" => Op::VaStart,
            "va_arg" => Op::VaArg(self.passing()?.into()),
            _ => Op::Intrinsic(self.intrinsic(word)?),
        })
    }

    fn intrinsic(&mut self, word: &str) -> Result<Intrinsic> {
        Ok(match word {
            "math" => Intrinsic::Math(Symbol::new(self.word()?)),
            "math_in_memory" => {
                Intrinsic::MathInMemory(Symbol::new(self.word()?), self.optional_number("literal")?)
            }
            "convert" => Intrinsic::Convert {
                from_signed: self.eat("from_signed"),
                to_signed: self.eat("to_signed"),
                saturate: self.eat("saturate"),
                rounding: self.try_take(Named::named),
            },
            "work_dimensions" => Intrinsic::WorkDimensions,
            "dynamic_shared" => Intrinsic::DynamicShared,
            "barrier" => Intrinsic::Barrier { local: self.eat("local"), global: self.eat("global") },
            "barrier_count" => Intrinsic::BarrierCount,
            "simt" => Intrinsic::Simt(self.named()?),
            "fence" => Intrinsic::Fence(self.named()?, self.named()?),
            "printf" => Intrinsic::Printf,
            "async_copy" => Intrinsic::AsyncCopy(self.ty()?),
            "wait_events" => Intrinsic::WaitEvents,
            "instruction" => {
                Intrinsic::Instruction(Symbol::new(self.word()?), self.optional_number("literal")?)
            }
            "variable" => Intrinsic::Variable(Symbol::new(self.word()?)),
            "alloca" => Intrinsic::Alloca,
            "statement" => Intrinsic::Statement,
            "declare" => Intrinsic::Declare(self.number()?),
            "on_ptx" => Intrinsic::OnPtx,
            "assembly" => Intrinsic::Assembly(Assembly {
                text: Symbol::new(&String::from_utf8_lossy(&self.hexadecimal()?)),
                outputs: Symbol::new(self.quoted()?),
                is_volatile: self.eat("volatile"),
            }),
            "assembly_output" => Intrinsic::AssemblyOutput(self.number()?),
            _ => match Named::named(word) {
                Some(item) => Intrinsic::WorkItem(item, self.number()?),
                None => return Err(format!("line {}: unknown operation `{word}`", self.line)),
            },
        })
    }
}

/// Bits in hexadecimal, or a decimal number of type `ty`.
fn constant(word: &str, ty: Type) -> Option<u128> {
    match (word.strip_prefix("0x"), ty.scalar) {
        (Some(hex), _) => u128::from_str_radix(hex, 16).ok(),
        (None, Scalar::F32) => Some(word.parse::<f32>().ok()?.to_bits().into()),
        (None, Scalar::F64) => Some(word.parse::<f64>().ok()?.to_bits().into()),
        (None, Scalar::F16 | Scalar::F80) => None,
        (None, _) => Some(word.parse::<i128>().ok()? as u128 & ty.mask()),
    }
}

/// A function, while its lines are read.
struct Body<'t> {
    function: Function,
    values: FxHashMap<&'t str, Value>,
    blocks: FxHashMap<&'t str, Block>,
    block: Block,
    origins: Vec<Origin>,
}

impl<'t> Body<'t> {
    fn parse(mut header: Words<'t>, lines: Vec<Words<'t>>) -> Result<Function> {
        header.expect("function")?;
        let (name, signature) = (header.link_name()?, header.signature()?);
        let mut function = Function::new(name, header.named()?, signature);
        function.inlining = header.try_take(Named::named).unwrap_or_default();
        function.is_sanitized = header.eat("sanitized");
        if header.eat("kernel") {
            let max_threads = header.optional_number("max_threads")?;
            let min_blocks = header.optional_number("min_blocks")?;
            let max_registers = header.optional_number("max_registers")?;
            function.kernel = Some(Kernel { max_threads, min_blocks, max_registers, ..Kernel::default() });
        }
        header.expect("{")?;
        header.end()?;
        function.blocks.clear();
        function.insts.clear();
        let is_label = |line: &Words<'_>| line.words.last() == Some(&":");
        let mut blocks = FxHashMap::default();
        for line in lines.iter().filter(|line| is_label(line)) {
            if blocks.insert(line.peek(), function.add_block()).is_some() {
                return line.expected("a new name for a block");
            }
        }
        if blocks.is_empty() {
            return header.expected("a function with a block");
        }
        let mut body = Body {
            function,
            values: FxHashMap::default(),
            blocks,
            block: Function::ENTRY,
            origins: Vec::new(),
        };
        for mut line in lines {
            if is_label(&line) { body.label(&mut line) } else { body.statement(&mut line) }?;
            line.end()?;
        }
        let homes = body.function.homes();
        match body.values.iter().filter(|(_, value)| homes[value.index()].is_none()).min() {
            Some((name, _)) => Err(format!("line {}: this function never defines {name}", header.line)),
            None => Ok(body.function),
        }
    }

    fn inst(&self, op: Op, ty: Type) -> Inst {
        Inst::new(op, &[], ty, Origin::default())
    }

    fn value(&mut self, line: &mut Words<'t>) -> Result<Value> {
        let name = line.take("a value", |word| word.starts_with('%').then_some(word))?;
        let undefined = self.inst(Op::Param, Type::VOID);
        Ok(*self.values.entry(name).or_insert_with(|| self.function.add_inst(undefined)))
    }

    /// `%name: type`
    fn definition(&mut self, line: &mut Words<'t>) -> Result<Value> {
        let value = self.value(line)?;
        if self.function[value].ty != Type::VOID {
            return Err(format!("line {}: a value is defined twice", line.line));
        }
        line.expect(":")?;
        self.function[value].ty = line.ty()?;
        self.function[value].flags = line.flags();
        Ok(value)
    }

    /// `%name`, or `constant: type`
    fn operand(&mut self, line: &mut Words<'t>) -> Result<Value> {
        if line.peek().starts_with('%') {
            return self.value(line);
        }
        let word = line.word()?;
        line.expect(":")?;
        let ty = line.ty()?;
        let bits = constant(word, ty).ok_or_else(|| format!("line {}: `{word}` is no {ty}", line.line))?;
        let value = self.function.add_inst(self.inst(Op::Const(bits), ty));
        self.function[self.block].insts.push(value);
        Ok(value)
    }

    fn block(&self, line: &mut Words<'t>) -> Result<Block> {
        line.take("a block", |word| self.blocks.get(word).copied())
    }

    fn target_after(&mut self, word: &str, line: &mut Words<'t>) -> Result<Target> {
        line.expect(word)?;
        Ok(Target { block: self.block(line)?, args: line.list(|line| self.operand(line))?.into() })
    }

    fn label(&mut self, line: &mut Words<'t>) -> Result<()> {
        self.block = self.block(line)?;
        self.function[self.block].params = line.list(|line| self.definition(line))?.into();
        if line.eat("unroll") {
            let count = line.try_take(|word| word.parse().ok());
            self.function[self.block].unroll = count.map_or(Unroll::Fully, Unroll::By);
        }
        line.expect(":")
    }

    fn statement(&mut self, line: &mut Words<'t>) -> Result<()> {
        if line.eat("!") {
            self.origins.push(line.location(&self.origins)?);
            return Ok(());
        }
        if line.peek().starts_with('$') {
            line.expect(&format!("${}", self.function.slots.len()))?;
            line.expect("=")?;
            self.function.add_slot(line.number_after("slot")?, line.number_after("align")?);
            return Ok(());
        }
        if let Some(terminator) = self.terminator(line)? {
            self.function[self.block].terminator = terminator;
            return Ok(());
        }
        let value = if line.peek().starts_with('%') {
            let value = self.definition(line)?;
            line.expect("=")?;
            value
        } else {
            self.function.add_inst(self.inst(Op::Undef, Type::VOID))
        };
        self.function[value].op = line.op(self.function[value].ty)?;
        self.function[value].flags = line.flags();
        let mut more = !matches!(line.peek(), "" | "!");
        while more {
            let arg = self.operand(line)?;
            self.function[value].args.push(arg);
            more = line.eat(",");
        }
        self.function[value].origin = line.origin(&self.origins)?;
        self.function[self.block].insts.push(value);
        Ok(())
    }

    fn terminator(&mut self, line: &mut Words<'t>) -> Result<Option<Terminator>> {
        Ok(Some(if line.peek() == "jump" {
            Terminator::Jump(self.target_after("jump", line)?)
        } else if line.eat("branch") {
            Terminator::Branch(
                self.operand(line)?,
                [self.target_after(",", line)?, self.target_after(",", line)?],
            )
        } else if line.eat("switch") {
            let value = self.operand(line)?;
            let (mut cases, mut targets) = (Vec::new(), Vec::new());
            while targets.len() == cases.len() {
                line.expect(",")?;
                if !line.eat("default") {
                    cases.push(line.number()?);
                }
                targets.push(self.target_after(":", line)?);
            }
            Terminator::Switch { value, cases, targets }
        } else if line.eat("invoke") {
            Terminator::Invoke {
                catches: line
                    .list(|line| if line.eat("any") { Ok(None) } else { line.link_name().map(Some) })?,
                landing: self.operand(line)?,
                targets: [self.target_after(",", line)?, self.target_after(",", line)?],
            }
        } else if line.eat("resume") {
            Terminator::Resume(self.operand(line)?)
        } else if line.eat("return") {
            Terminator::Return(if line.peek().is_empty() { None } else { Some(self.operand(line)?) })
        } else if line.eat("trap") {
            Terminator::Trap
        } else if line.eat("unreachable") {
            Terminator::Unreachable
        } else {
            return Ok(None);
        }))
    }
}
