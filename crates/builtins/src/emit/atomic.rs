//! Atomic operations and fences, under OpenCL's, GNU's and CUDA's names.

use kernc_ir::{
    AtomicOp, BinaryOp, Intrinsic, MemoryScope, Op, Ordering, Predicate, Target, Terminator, Type, UnaryOp,
    Value, Values,
};

use super::Call;

/// OpenCL's and CUDA's atomics, which order no other memory.
pub(crate) fn relaxed(call: &mut Call) -> Option<Value> {
    update(call, call.args, Ordering::Relaxed, MemoryScope::Device)
}

/// `__atomic_*`, whose last argument is the order.
pub(crate) fn ordered(call: &mut Call) -> Option<Value> {
    let (&order, args) = call.args.split_last()?;
    update(call, args, ordering(call, order), MemoryScope::System)
}

/// `__atomic_*` on 16 bytes, which as with GCC is libatomic's work.
pub(crate) fn wide(call: &mut Call) -> Option<Value> {
    let mut args = Values::from(call.args);
    if call.stem() == "compare_exchange_n" {
        // The library's exchange is always strong.
        args.remove(3);
    }
    let name = format!("__atomic_{}_16", call.stem().trim_end_matches("_n"));
    let result = call.library(&name, &args, call.result());
    (call.result() != Type::VOID).then_some(result)
}

/// `__sync_*`.
pub(crate) fn sequential(call: &mut Call) -> Option<Value> {
    update(call, call.args, Ordering::Sequential, MemoryScope::System)
}

/// OpenCL C 2.0's atomics. After the operands may come the orders, and then a scope.
pub(crate) fn standard(call: &mut Call) -> Option<Value> {
    let stem = call.stem().trim_end_matches("_explicit");
    let (operands, orders) = match stem {
        "atomic_load" | "atomic_flag_test_and_set" | "atomic_flag_clear" => (1, 1),
        _ if stem.starts_with("atomic_compare_exchange") => (3, 2),
        _ => (2, 1),
    };
    let (args, rest) = call.args.split_at(operands);
    let [order, on_failure] =
        [0, 1].map(|index| rest.get(index).map_or(Ordering::Sequential, |&order| ordering(call, order)));
    let scope = match rest.get(orders).map(|&scope| call.constant(scope)) {
        None | Some(Some(2)) => MemoryScope::Device,
        Some(Some(0 | 1 | 4)) => MemoryScope::Group,
        Some(_) => MemoryScope::System,
    };
    match (stem, args) {
        ("atomic_init", &[address, value]) => {
            call.write(address, value);
            None
        }
        (_, &[address, expected_at, new]) => {
            Some(exchange_if_equal(call, [address, expected_at, new], [order, on_failure], scope))
        }
        (_, &[address]) if stem != "atomic_load" => set_flag(call, address, Type::I32, order, scope),
        _ => update(call, args, order, scope),
    }
}

/// Reads a `memory_order` or an `__ATOMIC_*` constant. The strongest order does for one that is known only at run time.
fn ordering(call: &Call, order: Value) -> Ordering {
    match call.constant(order) {
        Some(0) => Ordering::Relaxed,
        Some(1 | 2) => Ordering::Acquire,
        Some(3) => Ordering::Release,
        Some(4) => Ordering::AcquireRelease,
        _ => Ordering::Sequential,
    }
}

/// Does what the words of the stem say. `args` are the address and the operands.
fn update(call: &mut Call, args: &[Value], ordering: Ordering, scope: MemoryScope) -> Option<Value> {
    let stem = call.stem().trim_end_matches("_explicit");
    let prefixes = ["atomic_fetch_", "atomic_", "atom_", "fetch_and_", "fetch_", "val_", "bool_"];
    let verb = prefixes.iter().find_map(|prefix| stem.strip_prefix(prefix)).unwrap_or(stem);
    let gives_new = verb.strip_suffix("_and_fetch").or(verb.strip_suffix("_fetch"));
    let verb = gives_new.unwrap_or(verb);

    let mut args: Values = args.iter().map(|&arg| call.bits_of(arg)).collect();
    match verb {
        "inc" | "dec" => args.push(call.builder.int(call.pointee(0), 1)),
        "lock_release" => args.push(call.builder.int(call.pointee(0), 0)),
        _ => {}
    }
    let ty = args.get(1).map_or(call.pointee(0), |&operand| call.ty(operand));
    let (op, repeated) = match verb {
        "nand" => return Some(nand(call, &args, ordering, scope, gives_new.is_some())),
        "load" | "load_n" => (AtomicOp::Load, None),
        "store" | "store_n" | "lock_release" => {
            call.push(Op::Atomic(AtomicOp::Store, ordering, scope), &args, Type::VOID);
            return None;
        }
        "add" | "inc" => (AtomicOp::Add, Some(BinaryOp::Add)),
        "sub" | "dec" => (AtomicOp::Sub, Some(BinaryOp::Sub)),
        "and" => (AtomicOp::And, Some(BinaryOp::And)),
        "or" => (AtomicOp::Or, Some(BinaryOp::Or)),
        "xor" => (AtomicOp::Xor, Some(BinaryOp::Xor)),
        "min" => (if call.is_signed(0) { AtomicOp::SMin } else { AtomicOp::UMin }, None),
        "max" => (if call.is_signed(0) { AtomicOp::SMax } else { AtomicOp::UMax }, None),
        "cmpxchg" | "cas" | "compare_and_swap" => (AtomicOp::CompareExchange, None),
        "xchg" | "exchange" | "exchange_n" | "lock_test_and_set" => (AtomicOp::Exchange, None),
        _ => unreachable!("the table has no atomic `{stem}`"),
    };
    let old = call.push(Op::Atomic(op, ordering, scope), &args, ty);
    Some(match gives_new.and(repeated) {
        Some(op) => call.binary(op, old, args[1]),
        None if stem.starts_with("bool_") => {
            let swapped = call.compare(Predicate::Eq, old, args[1]);
            call.truth(swapped)
        }
        None => call.bits_to_result(old),
    })
}

/// No target has this one, so it is a loop around a compare-exchange.
fn nand(call: &mut Call, args: &[Value], ordering: Ordering, scope: MemoryScope, gives_new: bool) -> Value {
    let (address, operand, ty) = (args[0], args[1], call.ty(args[1]));
    let (retry, exit) = (call.function.add_block(), call.function.add_block());
    let expected = call.function.add_param(retry, ty);
    let first = call.push(Op::Atomic(AtomicOp::Load, Ordering::Relaxed, scope), &[address], ty);
    call.jump(retry, &[first]);
    call.block = retry;
    let both = call.binary(BinaryOp::And, expected, operand);
    let new = call.unary(UnaryOp::Not, both);
    let old =
        call.push(Op::Atomic(AtomicOp::CompareExchange, ordering, scope), &[address, expected, new], ty);
    let swapped = call.compare(Predicate::Eq, old, expected);
    let again = Target { block: retry, args: Values::from_slice(&[old]) };
    call.terminate(Terminator::Branch(swapped, [exit.into(), again]));
    call.block = exit;
    if gives_new { new } else { old }
}

pub(crate) fn compare_exchange(call: &mut Call) -> Option<Value> {
    let [address, expected_at, new, _weak, success, failure] = call.args();
    let orderings = [success, failure].map(|order| ordering(call, order));
    Some(exchange_if_equal(call, [address, expected_at, new], orderings, MemoryScope::System))
}

/// On failure alone, stores the value that it found in place of the expected one.
fn exchange_if_equal(
    call: &mut Call,
    [address, expected_at, new]: [Value; 3],
    [success, failure]: [Ordering; 2],
    scope: MemoryScope,
) -> Value {
    let new = call.bits_of(new);
    let ordering = match (success, failure) {
        (success, failure) if failure == Ordering::Relaxed || failure == success => success,
        (Ordering::AcquireRelease, Ordering::Acquire) => Ordering::AcquireRelease,
        _ => Ordering::Sequential,
    };
    let ty = call.ty(new);
    let expected = call.read(ty, expected_at);
    let op = Op::Atomic(AtomicOp::CompareExchange, ordering, scope);
    let old = call.push(op, &[address, expected, new], ty);
    let swapped = call.compare(Predicate::Eq, old, expected);
    let (failed, exit) = (call.function.add_block(), call.function.add_block());
    call.branch(swapped, exit, failed);
    call.block = failed;
    call.write(expected_at, old);
    call.jump(exit, &[]);
    call.block = exit;
    call.truth(swapped)
}

/// `__atomic_test_and_set` or `__atomic_clear`, on one byte.
pub(crate) fn flag(call: &mut Call) -> Option<Value> {
    let [address, order] = call.args();
    set_flag(call, address, Type::I8, ordering(call, order), MemoryScope::System)
}

/// Sets a flag of type `ty` if the call has a result, which is whether it was set. Else clears it.
fn set_flag(
    call: &mut Call,
    address: Value,
    ty: Type,
    ordering: Ordering,
    scope: MemoryScope,
) -> Option<Value> {
    let sets = call.result() != Type::VOID;
    let (op, result) = if sets { (AtomicOp::Exchange, ty) } else { (AtomicOp::Store, Type::VOID) };
    let new = call.int(ty, sets.into());
    let old = call.push(Op::Atomic(op, ordering, scope), &[address, new], result);
    sets.then(|| {
        let was_set = call.compare_with(Predicate::Ne, old, 0);
        call.truth(was_set)
    })
}

pub(crate) fn fence(call: &mut Call) -> Option<Value> {
    let (ordering, scope) = match call.stem() {
        "mem_fence" => (Ordering::AcquireRelease, MemoryScope::Group),
        "read_mem_fence" => (Ordering::Acquire, MemoryScope::Group),
        "write_mem_fence" => (Ordering::Release, MemoryScope::Group),
        "fence_block" | "membar_cta" => (Ordering::Sequential, MemoryScope::Group),
        "fence_device" | "membar_gl" => (Ordering::Sequential, MemoryScope::Device),
        "fence_system" | "membar_sys" | "synchronize" => (Ordering::Sequential, MemoryScope::System),
        _ => (ordering(call, call.args[0]), MemoryScope::System),
    };
    if ordering != Ordering::Relaxed {
        call.intrinsic(Intrinsic::Fence(ordering, scope), &[], Type::VOID);
    }
    None
}
