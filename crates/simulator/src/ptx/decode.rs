//! Reads one instruction, and emits the operations that it stands for.

use super::lex::{Number, Result};
use super::modifiers::Modifiers;
use super::parse::{Name, Parser};
use super::{
    Access, Barrier, CARRY, Collective, Exchange, Instruction, Op, Operand, Reduction, Register, SINK,
    SPECIAL_REGISTERS, Scalar, Slot, Space, TEMPORARIES, Type, WARP_SIZE, float, integer,
};

/// An instruction that computes one value from up to four.
pub struct Semantics {
    pub to: Type,
    pub from: [Type; 4],
    pub function: Scalar,
}

#[derive(Clone)]
enum Arg<'a> {
    /// A name and an offset, in brackets or not.
    Name(&'a str, u64),
    Not(&'a str),
    Number(Number),
    /// In braces or in parentheses, or around a bar.
    List(Vec<Arg<'a>>),
}

impl<'a> Arg<'a> {
    fn parts(&self) -> &[Arg<'a>] {
        if let Arg::List(parts) = self { parts } else { std::slice::from_ref(self) }
    }
}

struct Decoder<'p, 'a> {
    parser: &'p mut Parser<'a>,
    guard: Option<(Register, bool)>,
    modifiers: Modifiers<'a>,
    temporaries: std::ops::Range<Register>,
}

impl<'a> Parser<'a> {
    pub fn emit(&mut self, guard: Option<(Register, bool)>, op: Op) {
        self.module.code.push(Instruction { guard, op, line: self.tokens.line() });
    }

    pub fn instruction(&mut self, mut opcode: &'a str) -> Result {
        let mut guard = None;
        if opcode == "@" {
            let wanted = !self.tokens.eat("!");
            let predicate = self.tokens.next()?;
            guard = Some((self.register(&Arg::Name(predicate, 0))?, wanted));
            opcode = self.tokens.next()?;
        }
        let args = self.args(";")?;
        let (name, modifiers) = Modifiers::of(opcode);
        let mut decoder = Decoder { parser: self, guard, modifiers, temporaries: TEMPORARIES };
        let is_known = decoder.decode(name, &args)?.is_some() && decoder.modifiers.are_without_effect();
        if is_known { Ok(()) } else { Err(format!("'{opcode}' is not simulated")) }
    }

    fn args(&mut self, end: &str) -> Result<Vec<Arg<'a>>> {
        let mut args = Vec::new();
        while !self.tokens.eat(end) {
            let arg = self.arg()?;
            args.push(if self.tokens.eat("|") { Arg::List(vec![arg, self.arg()?]) } else { arg });
            self.tokens.eat(",");
        }
        Ok(args)
    }

    fn arg(&mut self) -> Result<Arg<'a>> {
        if self.tokens.at_number() {
            return self.tokens.number().map(Arg::Number);
        }
        Ok(match self.tokens.next()? {
            "{" => Arg::List(self.args("}")?),
            "(" => Arg::List(self.args(")")?),
            "[" => self.arg().and_then(|arg| self.tokens.expect("]").map(|()| arg))?,
            "!" => Arg::Not(self.tokens.next()?),
            "WARP_SZ" => Arg::Number(Number::Integer(WARP_SIZE as u64)),
            name => Arg::Name(name, self.tokens.offset()?),
        })
    }

    fn register(&self, arg: &Arg) -> Result<Register> {
        match *arg {
            Arg::Name("_", 0) => Ok(SINK),
            Arg::Name(name, 0) if let Name::Registers { first, .. } = self.find(name)? => Ok(first),
            _ => Err("expected a register".into()),
        }
    }
}

/// Gives `Ok(None)` from a function that meets what is not simulated.
macro_rules! known {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}

impl<'a> Decoder<'_, 'a> {
    fn emit(&mut self, op: Op) {
        self.parser.emit(self.guard, op);
    }

    fn temporary(&mut self) -> Result<Register> {
        self.temporaries.next().ok_or("too many operands".into())
    }

    /// Missing operands are 0.
    fn compute(&mut self, to: (Register, Type), from: &[(Operand, Type)], function: Scalar) -> Operand {
        let zero = (self.parser.constant(0), Type::U64);
        let from = std::array::from_fn(|index| from.get(index).copied().unwrap_or(zero));
        self.emit(Op::Compute { to, from, function });
        Operand::Register(to.0)
    }

    /// What a name stands for: a value, an offset from it, whether it has 32 bits, and a variable's space.
    fn base(&mut self, name: &str) -> Result<(Operand, u64, bool, Option<Space>)> {
        if let Some(index) = SPECIAL_REGISTERS.iter().position(|&special| special == name) {
            return Ok((Operand::Fixed(index), 0, true, None));
        }
        if matches!(name, "%clock" | "%clock64" | "%globaltimer") {
            let time = self.temporary()?;
            self.emit(Op::Clock(time));
            return Ok((Operand::Register(time), 0, false, None));
        }
        Ok(match self.parser.find(name)? {
            Name::Registers { first, bits, .. } => (Operand::Register(first), 0, bits <= 32, None),
            Name::Variable { space, base, offset, .. } => {
                if let Operand::Fixed(row) = base {
                    self.parser.function.shared.push(row - SPECIAL_REGISTERS.len());
                }
                (base, offset, false, Some(space))
            }
            Name::Function(index) => {
                self.parser.function.callees.push(index);
                (self.parser.constant(self.parser.module.first_function + index as u64), 0, false, None)
            }
            Name::Label(_) => return Err(format!("'{name}' is a label")),
        })
    }

    fn value(&mut self, arg: &Arg, ty: Type) -> Result<Operand> {
        let (name, function): (_, Box<dyn Fn(u64) -> Option<Scalar>>) = match *arg {
            Arg::Number(number) => return Ok(self.parser.constant(number.bits(ty.bits))),
            Arg::List(_) => return Err("expected one value".into()),
            Arg::Not(name) => (name, Box::new(|_| Some(Box::new(|a, _, _, _| !a & 1)))),
            Arg::Name(name, more) => (name, Box::new(move |offset| plus(offset.wrapping_add(more)))),
        };
        let (base, offset, ..) = self.base(name)?;
        let Some(function) = function(offset) else { return Ok(base) };
        let to = (self.temporary()?, Type::U64);
        Ok(self.compute(to, &[(base, Type::U64)], function))
    }

    fn values(&mut self, args: &[Arg], types: &[Type]) -> Result<Vec<(Operand, Type)>> {
        args.iter().zip(types).map(|(arg, &ty)| Ok((self.value(arg, ty)?, ty))).collect()
    }

    /// The first `N`, and 0 for those that are missing.
    fn operands<const N: usize>(&mut self, args: &[Arg], ty: Type) -> Result<[Operand; N]> {
        let mut operands = [self.parser.constant(0); N];
        for (operand, arg) in operands.iter_mut().zip(args) {
            *operand = self.value(arg, ty)?;
        }
        Ok(operands)
    }

    fn access(&mut self, arg: &Arg, ty: Type) -> Result<Access> {
        let mut space = self.modifiers.space();
        let (base, offset, is_narrow, home) = match *arg {
            Arg::Name(name, more) => self.base(name).map(|it| (it.0, it.1.wrapping_add(more), it.2, it.3))?,
            _ => (self.value(arg, Type::U64)?, 0, false, None),
        };
        match home {
            Some(home) if space == Space::Generic => space = home,
            // The parameters of calls are in the frame.
            Some(Space::Local) if space == Space::Param => space = Space::Local,
            None if space == Space::Param && !self.parser.function.is_kernel => space = Space::Local,
            _ => {}
        }
        Ok(Access { space, base, offset, is_narrow, ty })
    }

    fn decode(&mut self, name: &str, args: &[Arg<'a>]) -> Result<Option<()>> {
        let ty = self.modifiers.types.first().copied().unwrap_or(Type::U32);
        let op = match (name, args) {
            ("membar" | "fence" | "nanosleep" | "prefetch" | "prefetchu", _) => {
                self.modifiers.space();
                return Ok(Some(()));
            }
            ("ret", []) => Op::Return,
            ("exit", []) => Op::Exit,
            ("trap", []) => Op::Trap,
            ("bra", &[Arg::Name(label, 0)]) => {
                self.parser.aim_at(label);
                Op::Branch(0)
            }
            ("brx", [index, Arg::Name(table, 0)]) if self.modifiers.take("idx") && self.guard.is_none() => {
                let labels = known!(self.parser.branch_tables.remove(table));
                let index = self.value(index, Type::U32)?;
                self.emit(Op::Table(index, labels.len() as u64));
                for label in labels {
                    self.decode("bra", &[Arg::Name(label, 0)])?;
                }
                return Ok(Some(()));
            }
            ("call", [Arg::List(results), callee, rest @ ..]) => self.call(results, callee, rest)?,
            ("call", [callee, rest @ ..]) => self.call(&[], callee, rest)?,
            ("activemask", [to]) => Op::ActiveMask(self.parser.register(to)?),
            ("ld" | "ldu", [to, address, ..]) => {
                self.modifiers.pick(&["v2", "v4"]);
                let polls =
                    ["volatile", "relaxed", "acquire", "cg", "cv"].iter().any(|it| self.modifiers.has(it));
                let to = to.parts().iter().map(|part| self.parser.register(part)).collect::<Result<_>>()?;
                Op::Load { access: self.access(address, ty)?, to, polls }
            }
            ("st", [address, from, ..]) => {
                self.modifiers.pick(&["v2", "v4"]);
                let from = from.parts().iter().map(|part| self.value(part, ty)).collect::<Result<_>>()?;
                Op::Store { access: self.access(address, ty)?, from }
            }
            ("atom", [to, address, from @ ..]) => {
                known!(self.atomic(self.parser.register(to)?, address, from, ty)?)
            }
            ("red", [address, from @ ..]) => known!(self.atomic(SINK, address, from, ty)?),
            ("bar", [mask]) if self.modifiers.take("warp") => {
                let (mask, from) = (self.value(mask, ty)?, self.operands(&[], ty)?);
                Op::Collective(Collective { kind: Exchange::Nothing, ty, mask, from, to: [SINK; 2] })
            }
            ("bar" | "barrier", _) => known!(self.barrier(args)?),
            ("shfl" | "vote" | "match" | "redux", [to, from @ ..]) => {
                known!(self.collective(name, to, from, ty)?)
            }
            (_, [to, from @ ..]) => return self.arithmetic(name, to, from, ty),
            _ => return Ok(None),
        };
        self.emit(op);
        Ok(Some(()))
    }

    fn call(&mut self, results: &[Arg], callee: &Arg, rest: &[Arg]) -> Result<Op> {
        let args = if let [Arg::List(args), ..] = rest { &args[..] } else { &[] };
        let mut slots = |args: &[Arg]| -> Result<Vec<Slot>> {
            let slot = |arg: &Arg| match *arg {
                Arg::Name(name, 0) => self.parser.slot(self.parser.find(name)?),
                _ => self.value(arg, Type::U64).map(Slot::Value),
            };
            args.iter().map(slot).collect()
        };
        let (args, results, callee) = (slots(args)?, slots(results)?, self.value(callee, Type::U64)?);
        self.parser.function.calls_indirectly |= matches!(callee, Operand::Register(_));
        Ok(Op::Call { callee, args, results })
    }

    fn atomic(&mut self, to: Register, address: &Arg, from: &[Arg], ty: Type) -> Result<Option<Op>> {
        let (access, from) = (self.access(address, ty)?, self.operands(from, ty)?);
        let function = match ty.is_float() && self.modifiers.take("add") {
            true => known!(float::semantics("add", &mut self.modifiers, ty)).function,
            false => known!(integer::atomic(&mut self.modifiers, ty)),
        };
        Ok(Some(Op::Atomic { access, to, from, function }))
    }

    fn barrier(&mut self, mut args: &[Arg]) -> Result<Option<Op>> {
        let mut reduction = None;
        if self.modifiers.take("red") {
            let [to, between @ .., predicate] = args else { return Ok(None) };
            let (how, predicate) =
                (known!(self.modifiers.reduction()), self.value(predicate, Type::PREDICATE)?);
            (reduction, args) = (Some((how, predicate, self.parser.register(to)?)), between);
        }
        let [id, threads] = self.operands(args, Type::U32)?;
        Ok(Some(Op::Barrier(Barrier { id, threads: (args.len() > 1).then_some(threads), reduction })))
    }

    fn collective(&mut self, name: &str, to: &Arg, mut from: &[Arg], ty: Type) -> Result<Option<Op>> {
        let mask = if self.modifiers.take("sync") {
            self.value(known!(from.split_off_last()), Type::U32)?
        } else {
            let active = self.temporary()?;
            self.emit(Op::ActiveMask(active));
            Operand::Register(active)
        };
        let modes = ["up", "down", "bfly", "idx", "ballot", "uni"];
        let kind = match (name, self.modifiers.pick(&modes)) {
            (_, Some("up")) => Exchange::Up,
            (_, Some("down")) => Exchange::Down,
            (_, Some("bfly")) => Exchange::Butterfly,
            (_, Some("idx")) => Exchange::Index,
            (_, Some("ballot")) => Exchange::Ballot,
            (_, Some(_)) => Exchange::Uniform,
            ("match", _) if self.modifiers.take("any") => Exchange::MatchAny,
            ("match", _) if self.modifiers.take("all") => Exchange::MatchAll,
            _ => Exchange::Reduce(known!(self.modifiers.reduction())),
        };
        let ty = if name == "vote" { Type::PREDICATE } else { ty };
        let part = |index: usize| to.parts().get(index).map_or(Ok(SINK), |part| self.parser.register(part));
        let to = [part(0)?, part(1)?];
        Ok(Some(Op::Collective(Collective { kind, ty, mask, from: self.operands(from, ty)?, to })))
    }

    fn arithmetic(&mut self, name: &str, to: &Arg, from: &[Arg], ty: Type) -> Result<Option<()>> {
        let same = |function: Scalar| Semantics { to: ty, from: [ty; 4], function };
        let mut from = from;
        let semantics = match (name, to, from) {
            ("mov", Arg::List(parts), [whole]) => {
                let (whole, bits) = (self.value(whole, ty)?, ty.bits / parts.len() as u32);
                for (part, index) in parts.iter().zip(0..) {
                    let to = (self.parser.register(part)?, Type::unsigned(bits));
                    self.compute(to, &[(whole, ty)], Box::new(move |a, _, _, _| a >> (index * bits)));
                }
                return Ok(Some(()));
            }
            ("mov", _, [Arg::List(parts)]) => {
                from = parts;
                let bits = ty.bits / parts.len() as u32;
                let join = move |high: u64, low: u64| high.unbounded_shl(bits) | low;
                let function = Box::new(move |a, b, c, d| join(join(join(d, c), b), a));
                Semantics { to: ty, from: [Type::unsigned(bits); 4], function }
            }
            ("mov", ..) => same(Box::new(|a, _, _, _| a)),
            ("selp", ..) => {
                let function = Box::new(|a, b, c, _| if c == 1 { a } else { b });
                Semantics { to: ty, from: [ty, ty, Type::PREDICATE, ty], function }
            }
            ("setp", ..) => return self.compare(to, from, ty),
            ("set", ..) => {
                let source = *known!(self.modifiers.types.get(1));
                let compare = known!(self.comparison(source));
                let ones = u64::MAX >> (64 - (ty.bits >> u32::from(source.is_pair)));
                let truth = if ty.is_float() { float::one(ty.element()) } else { ones };
                let function = Box::new(move |a, b, _, _| {
                    let bits = compare(a, b, 0, 0);
                    ((bits & 1) * truth) | ((bits >> 1) * truth) << 16
                });
                Semantics { to: ty, from: [source; 4], function }
            }
            ("cvt", ..) => {
                let source = *known!(self.modifiers.types.get(1));
                let function = known!(float::conversion(&mut self.modifiers, ty, source));
                Semantics { to: ty, from: [source; 4], function }
            }
            ("cvta", ..) => {
                let distance = self.distance_to_generic();
                let offset = if self.modifiers.take("to") { distance.wrapping_neg() } else { distance };
                same(Box::new(move |a, _, _, _| a.wrapping_add(offset)))
            }
            ("isspacep", ..) => {
                let space = self.modifiers.space();
                let bank = self.parser.module.bank;
                let function: Scalar = match space {
                    Space::Global => {
                        Box::new(move |a, _, _, _| (!Space::Shared.holds(a) && !Space::Local.holds(a)).into())
                    }
                    Space::Const => Box::new(move |a, _, _, _| (a >> 16 == bank >> 16).into()),
                    _ => Box::new(move |a, _, _, _| space.holds(a).into()),
                };
                Semantics { to: Type::PREDICATE, from: [Type::U64; 4], function }
            }
            _ if matches!(name, "addc" | "subc" | "madc") || self.modifiers.has("cc") => {
                return self.with_carry(name, to, from, ty);
            }
            _ if ty.is_float() => known!(float::semantics(name, &mut self.modifiers, ty)),
            _ => known!(integer::semantics(name, &mut self.modifiers, ty)),
        };
        let from = self.values(from, &semantics.from)?;
        self.compute((self.parser.register(to)?, semantics.to), &from, semantics.function);
        Ok(Some(()))
    }

    fn distance_to_generic(&mut self) -> u64 {
        match self.modifiers.space() {
            Space::Generic | Space::Global => 0,
            Space::Const => self.parser.module.bank - Space::Const.start(),
            space => space.window(),
        }
    }

    fn comparison(&mut self, ty: Type) -> Option<Scalar> {
        let relation = self.modifiers.pop()?;
        match ty.is_float() {
            true => float::comparison(relation, &mut self.modifiers, ty),
            false => integer::comparison(relation, ty),
        }
    }

    /// A second destination gets the opposite comparison, or that of a pair's upper halves.
    fn compare(&mut self, to: &Arg, from: &[Arg], ty: Type) -> Result<Option<()>> {
        let (function, combination) = (known!(self.comparison(ty)), self.modifiers.reduction());
        let from = self.values(from, &[ty, ty, Type::PREDICATE])?;
        if let ([only], None) = (to.parts(), combination) {
            self.compute((self.parser.register(only)?, Type::PREDICATE), &from, function);
            return Ok(Some(()));
        }
        // The results and the third operand, which a destination may overwrite.
        let all = (self.temporary()?, Type::unsigned(3));
        let function = Box::new(move |a, b, c, _| {
            let bits = function(a, b, 0, 0);
            (if ty.is_pair { bits } else { bits | (bits ^ 1) << 1 }) | c << 2
        });
        let all = [(self.compute(all, &from, function), all.1)];
        for (part, index) in to.parts().iter().zip(0..) {
            let (how, to) = (combination.unwrap_or(Reduction::Or), self.parser.register(part)?);
            let function = Box::new(move |all: u64, _, _, _| how.apply(all >> index & 1, all >> 2));
            self.compute((to, Type::PREDICATE), &all, function);
        }
        Ok(Some(()))
    }

    fn with_carry(&mut self, name: &str, to: &Arg, from: &[Arg], ty: Type) -> Result<Option<()>> {
        let (stem, bits) = (name.trim_end_matches('c'), Type::unsigned(ty.bits));
        let (subtracts, multiplies) = (stem == "sub", stem == "mad");
        let is_high = self.modifiers.pick(&["lo", "hi"]) == Some("hi");
        let [a, b, c] = self.operands(from, ty)?;
        let carry = if stem == name { self.parser.constant(0) } else { Operand::Register(CARRY) };
        let from = [(a, ty), (b, ty), (c, ty), (carry, Type::PREDICATE)];
        let total = move |a: u64, b: u64, c: u64, carry: u64| {
            let (a, b) = if multiplies { (integer::product(ty, is_high, a, b), c) } else { (a, b) };
            let [a, b, carry] = [a, b, carry].map(|value| i128::from(bits.extender()(value)));
            if subtracts { a - b - carry } else { a + b + carry }
        };
        let sum = (self.temporary()?, ty);
        let sum = self.compute(sum, &from, Box::new(move |a, b, c, carry| total(a, b, c, carry) as u64));
        if self.modifiers.take("cc") {
            let function = Box::new(move |a, b, c, carry| (total(a, b, c, carry) >> ty.bits) as u64);
            self.compute((CARRY, Type::PREDICATE), &from, function);
        }
        self.compute((self.parser.register(to)?, ty), &[(sum, ty)], Box::new(|a, _, _, _| a));
        Ok(Some(()))
    }
}

/// `None` for 0, which needs no operation.
fn plus(offset: u64) -> Option<Scalar> {
    (offset != 0).then_some(Box::new(move |a, _, _, _| a.wrapping_add(offset)))
}
