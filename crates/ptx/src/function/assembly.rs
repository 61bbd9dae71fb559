//! Inline PTX: its text, with registers in the place of its operands.

use kernc_ir::{Assembly, Value};

use super::{Emitter, Unsupported};
use crate::operand::{Class, Operands};
use crate::spaces::Space;

enum Piece {
    Text(&'static str),
    Operand(usize),
    SpaceOf(usize),
    Unique,
}

/// A `%` that starts nothing else is text, as in `%laneid`.
fn pieces(mut text: &'static str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = text.split_once('%') {
        let number = after.strip_prefix('@').unwrap_or(after);
        let (digits, rest) =
            number.split_at(number.find(|it: char| !it.is_ascii_digit()).unwrap_or(number.len()));
        let (piece, rest) = match digits.parse() {
            Ok(index) if after.starts_with('@') => (Piece::SpaceOf(index), rest),
            Ok(index) => (Piece::Operand(index), rest),
            Err(_) if let Some(rest) = after.strip_prefix('=') => (Piece::Unique, rest),
            Err(_) => (Piece::Text("%"), after.strip_prefix('%').unwrap_or(after)),
        };
        pieces.extend([Piece::Text(before), piece]);
        text = rest;
    }
    pieces.push(Piece::Text(text));
    pieces
}

fn class_of(constraint: char) -> Class {
    match constraint {
        'h' => Class::B16,
        'r' => Class::B32,
        'f' => Class::F32,
        'd' => Class::F64,
        _ => Class::B64,
    }
}

impl Emitter<'_> {
    pub(super) fn assembly_output(&mut self, value: Value, index: u8) {
        let (assembly, result) = (self.function[value].args[0], self.result(value, 0));
        self.is_wanted[assembly.index()] = true;
        match self.outputs.iter().find(|output| (output.0, output.1) == (assembly, index)) {
            Some(&(.., known)) => self.copy(result, known),
            None => self.outputs.push((assembly, index, result)),
        }
    }

    pub(super) fn assembly(&mut self, value: Value, assembly: Assembly) -> Result<(), Unsupported> {
        let pieces = pieces(assembly.text.as_str());
        let wanted: Vec<_> = self.outputs.extract_if(.., |output| output.0 == value).collect();
        let (mut operands, mut spaces) = (Operands::new(), Vec::new());
        for (constraint, index) in assembly.outputs.as_str().chars().zip(0..) {
            let known = wanted.iter().find(|output| output.1 == index);
            operands.push(known.map_or_else(|| self.temporary(class_of(constraint)), |output| output.2));
            spaces.push(Space::Generic);
        }
        for &arg in &self.function[value].args {
            let names_space =
                pieces.iter().any(|piece| matches!(*piece, Piece::SpaceOf(it) if it == operands.len()));
            let space =
                Some(self.space(arg)).filter(|it| names_space && matches!(it, Space::Global | Space::Shared));
            let operand = self.operand_in(arg, 0, space.unwrap_or(Space::Generic));
            // A copy, since much inline PTX writes to an input.
            operands.push(self.computed(
                operand.class(),
                format_args!("mov.{}", operand.class()),
                &[operand],
            ));
            spaces.push(space.unwrap_or(Space::Generic));
        }
        let (start, unique) = (self.text.len(), value.0);
        self.append('\t');
        for piece in pieces {
            match piece {
                Piece::Text(text) => self.append(text),
                Piece::Operand(index) | Piece::SpaceOf(index) if index >= operands.len() => {
                    return Err(format!("inline PTX that names operand {index} of {}", operands.len()));
                }
                Piece::Operand(index) => self.append(operands[index]),
                Piece::SpaceOf(index) => self.append(spaces[index]),
                Piece::Unique => self.append(unique),
            }
        }
        self.append('\n');
        self.code.requirements.include_text(&self.text[start..]);
        Ok(())
    }
}
