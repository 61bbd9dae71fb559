//! Inline PTX, and the test that chooses between it and code for every device.

use kernc_intern::Symbol;
use kernc_ir::{Assembly, Intrinsic, Scalar, Type, Value};
use kernc_source::Side;

use super::Call;
use crate::{BuiltinType, ValueType};

pub(crate) fn is_target(call: &mut Call) -> Option<Value> {
    let holds = match call.side {
        Side::Host => call.builder.int(Type::BOOL, 0),
        Side::Device => call.intrinsic(Intrinsic::OnPtx, &[], Type::BOOL),
    };
    Some(call.truth(holds))
}

/// See [`crate::assembly`].
pub(crate) fn assembly(call: &mut Call) -> Option<Value> {
    let is_output =
        |param: &&BuiltinType| matches!(param, BuiltinType::Pointer { to: ValueType::Number(..), .. });
    let (addresses, inputs) = call.args.split_at(call.builtin.params.iter().take_while(is_output).count());
    let constraint = |index| match call.pointee(index).scalar {
        Scalar::I16 => 'h',
        Scalar::I32 => 'r',
        Scalar::F32 => 'f',
        Scalar::F64 => 'd',
        _ => 'l',
    };
    let assembly = Assembly {
        text: call.builtin.name,
        outputs: Symbol::new(&(0..addresses.len()).map(constraint).collect::<String>()),
        is_volatile: call.stem() == "volatile_assembly",
    };
    let assembly = call.intrinsic(Intrinsic::Assembly(assembly), inputs, Type::I32);
    for (index, &address) in addresses.iter().enumerate() {
        let ty = call.pointee(index);
        let output = call.intrinsic(Intrinsic::AssemblyOutput(index as u8), &[assembly], ty);
        call.write(address, output);
    }
    None
}
