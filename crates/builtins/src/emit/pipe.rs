//! Pipes. The checker adds the size and the alignment of a packet to the arguments.

use kernc_ir::{Value, Values};

use super::Call;
use super::group::participants;

pub(crate) fn operation(call: &mut Call) -> Option<Value> {
    let group = participants(call);
    let has_reservation = call.args.len() == 6;
    let name = match group.map_or(call.stem(), |(_, rest)| rest) {
        "read_pipe" if has_reservation => "ReservedReadPipe",
        "write_pipe" if has_reservation => "ReservedWritePipe",
        "read_pipe" => "ReadPipe",
        "write_pipe" => "WritePipe",
        "reserve_read_pipe" => "ReserveReadPipePackets",
        "reserve_write_pipe" => "ReserveWritePipePackets",
        "commit_read_pipe" => "CommitReadPipe",
        "commit_write_pipe" => "CommitWritePipe",
        "get_pipe_num_packets" => "GetNumPipePackets",
        _ => "GetMaxPipePackets",
    };
    let args: Values = group.map(|(scope, _)| scope).into_iter().chain(call.args.iter().copied()).collect();
    call.finish_with(&format!("{}{name}", if group.is_some() { "Group" } else { "" }), &args)
}

pub(crate) fn is_valid(call: &mut Call) -> Option<Value> {
    Some(call.ask("IsValidReserveId", call.args))
}
