//! What CUDA's warp functions, clock and heap are written in.

use kernc_ir::{AddressSpace, Conversion, Intrinsic, Predicate, Simt, Type, Value};

use super::Call;

pub(crate) fn simt(call: &mut Call) -> Option<Value> {
    let mut args = call.args.to_vec();
    let op = match call.stem() {
        "thread_rank" => Simt::Rank,
        "warp_offer" => Simt::Offer,
        "warp_offered" => Simt::Offered,
        "warp_step" => Simt::Step,
        "clock" => Simt::Clock,
        _ => {
            args[1] = call.compare_with(Predicate::Ne, args[1], 0);
            Simt::Vote
        }
    };
    let result = call.result();
    Some(call.intrinsic(Intrinsic::Simt(op), &args, result))
}

pub(crate) fn services(call: &mut Call) -> Option<Value> {
    let address = call.intrinsic(Intrinsic::Simt(Simt::Services), &[], Type::ptr(AddressSpace::Global));
    Some(call.convert(Conversion::AddressSpace, address, Type::PTR))
}
