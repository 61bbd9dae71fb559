//! `asm` statements of CUDA device code, whose text is PTX and goes to the driver as it is.

use kernc_builtins as builtins;
use kernc_hir::{AsmOperand, Pos};
use kernc_intern::{Symbol, sym};
use kernc_source::Side;

use crate::checker::Checker;
use crate::model::*;

/// More than any instruction has, and as many as the IR can number.
const MAX_OUTPUTS: usize = 256;

/// What a register of this constraint holds, and its width in PTX.
fn register(constraint: &str) -> Option<(Arithmetic, &'static str)> {
    Some(match constraint {
        "h" => (Arithmetic::UShort, "b16"),
        "r" => (Arithmetic::UInt, "b32"),
        "l" => (Arithmetic::ULong, "b64"),
        "f" => (Arithmetic::Float, "f32"),
        "d" => (Arithmetic::Double, "f64"),
        _ => return None,
    })
}

/// The operands so far. Each output is written to a local of its register's type, and then assigned.
#[derive(Default)]
struct Operands {
    outputs: Vec<(Arithmetic, &'static str)>,
    addresses: Vec<ExprId>,
    assignments: Vec<Stmt>,
    /// `None` is a pointer.
    inputs: Vec<Option<Arithmetic>>,
    values: Vec<ExprId>,
    /// What stands in the text for each operand that was written.
    spellings: Vec<String>,
    /// Moves into the outputs that are read too.
    preamble: String,
}

impl Checker<'_> {
    /// Whether a condition is `__kernc_on_ptx()` on the host. What it guards is then not even checked.
    pub(super) fn guards_ptx(&mut self, condition: ExprId) -> bool {
        let is_test = matches!(&self.body[condition].kind, ExprKind::Builtin(it, _) if it.name == sym!("__kernc_on_ptx"));
        self.body.depends_on_side |= is_test && self.dialect.is_cuda();
        is_test && self.side == Side::Host
    }

    pub(super) fn check_ptx(
        &mut self,
        text: &str,
        written: &[AsmOperand],
        is_volatile: bool,
        pos: Pos,
        out: &mut Vec<Stmt>,
    ) {
        let output_count =
            written.iter().take_while(|it| it.constraint.as_str().starts_with(['=', '+'])).count();
        if output_count > MAX_OUTPUTS {
            return self.error(pos, format!("inline PTX can have at most {MAX_OUTPUTS} outputs"));
        }
        let mut operands = Operands::default();
        for (index, operand) in written.iter().enumerate() {
            let done = if index < output_count {
                self.ptx_output(operand, output_count, &mut operands, out)
            } else {
                self.ptx_input(operand, &mut operands)
            };
            if let Err(message) = done {
                return self.ptx_problem(self.tree[operand.value].pos, message);
            }
        }
        let text = match substitute(text, &operands.spellings) {
            Ok(text) => Symbol::new(&(operands.preamble + &text)),
            Err(message) => return self.ptx_problem(pos, message),
        };
        let outputs: Vec<Arithmetic> = operands.outputs.iter().map(|output| output.0).collect();
        let builtin = builtins::assembly(text, &outputs, &operands.inputs, is_volatile || outputs.is_empty());
        let args = [operands.addresses, operands.values].concat();
        out.push(Stmt::Expr(self.value(ExprKind::Builtin(Box::new(builtin), args), Ty::void(), pos)));
        out.extend(operands.assignments);
    }

    /// A `__host__ __device__` function may hold the host's assembly, so long as the device never calls it.
    fn ptx_problem(&mut self, pos: Pos, message: String) {
        let problem = Problem::error(self.site(pos), message);
        self.body.deferred_problems.push(problem);
    }

    fn ptx_output(
        &mut self,
        written: &AsmOperand,
        count: usize,
        all: &mut Operands,
        out: &mut Vec<Stmt>,
    ) -> Result<(), String> {
        let (constraint, pos) = (written.constraint.as_str(), self.tree[written.value].pos);
        let (number, width) =
            register(constraint.trim_start_matches(['=', '+', '&'])).ok_or_else(|| unknown(constraint))?;
        let place = self.check_unconverted(written.value);
        let (ty, address) = (self.ty(place).without_reference(), self.keep_address(place, pos, out));
        self.check_ptx_operand(ty, number, constraint)?;
        if constraint.starts_with('+') {
            let place = self.pointed_to(address, pos);
            let value = self.load(place);
            all.preamble +=
                &format!("mov.{width} %{}, %{};\n\t", all.outputs.len(), count + all.inputs.len());
            all.inputs.push(Some(number));
            all.values.push(self.cast_value(value, number.into()));
        }
        let local = self.add_object(None, number.into(), pos);
        let (register, value) = (self.local_place(local, pos), self.local_value(local, pos));
        let (place, value) = (self.pointed_to(address, pos), self.cast_value(value, ty));
        all.addresses.push(self.take_address(register, pos));
        all.assignments.push(Stmt::Expr(self.assign(None, place, value.into(), pos)));
        all.spellings.push(all.outputs.len().to_string());
        all.outputs.push((number, width));
        Ok(())
    }

    fn ptx_input(&mut self, written: &AsmOperand, all: &mut Operands) -> Result<(), String> {
        let (constraint, value) = (written.constraint.as_str(), self.check_value(written.value));
        if constraint == "n" || constraint == "i" {
            let number =
                self.int_value(value, "an 'asm' operand with this constraint must be an integer constant");
            all.spellings.push(format!("#{}", number.unwrap_or(0)));
            return Ok(());
        }
        // A number ties it to that output.
        let tied = constraint.parse().ok().filter(|&output: &usize| output < all.outputs.len());
        let (number, width) = tied
            .map(|output| all.outputs[output])
            .or(register(constraint))
            .ok_or_else(|| unknown(constraint))?;
        let (ty, index) = (self.ty(value), all.outputs.len() + all.inputs.len());
        self.check_ptx_operand(ty, number, constraint)?;
        if let Some(output) = tied {
            all.preamble += &format!("mov.{width} %{output}, %{index};\n\t");
        }
        all.spellings.push(tied.unwrap_or(index).to_string());
        all.inputs.push(Some(number).filter(|_| !ty.is_pointer()));
        all.values.push(if ty.is_pointer() { value } else { self.cast_value(value, number.into()) });
        Ok(())
    }

    /// An integer may be narrower than its register.
    fn check_ptx_operand(&self, ty: Ty, number: Arithmetic, constraint: &str) -> Result<(), String> {
        let fits = match self.integer(ty) {
            Some(integer) => !number.is_float() && integer.size() <= number.size(),
            None if ty.is_pointer() => number == Arithmetic::ULong,
            None => ty.is_error() || ty.as_number() == Some(number),
        };
        if fits {
            Ok(())
        } else {
            Err(format!(
                "an 'asm' operand of type {} does not fit the constraint '{constraint}'",
                self.show(ty)
            ))
        }
    }
}

fn unknown(constraint: &str) -> String {
    format!("invalid constraint '{constraint}' in inline PTX; it has 'h', 'r', 'l', 'f', 'd' and 'n'")
}

/// Renumbers the operands in `text`. A spelling that starts with `#` is a constant.
fn substitute(mut text: &str, spellings: &[String]) -> Result<String, String> {
    let mut result = String::new();
    while let Some((before, after)) = text.split_once('%') {
        let (mark, rest) = after.split_at(usize::from(after.starts_with(['%', '@'])));
        let length = if mark == "%" { 0 } else { rest.bytes().take_while(u8::is_ascii_digit).count() };
        let (digits, rest) = rest.split_at(length);
        let spelling = match digits.parse().ok().and_then(|index: usize| spellings.get(index)) {
            Some(spelling) => spelling,
            None if after.starts_with('[') => return Err("inline PTX has no named operands".into()),
            None if digits.is_empty() => "",
            None => return Err(format!("invalid operand number {digits} in inline PTX")),
        };
        match spelling.strip_prefix('#') {
            Some(constant) => result.extend([before, constant]),
            None => result.extend([before, "%", mark, spelling]),
        }
        text = rest;
    }
    Ok(result + text)
}
