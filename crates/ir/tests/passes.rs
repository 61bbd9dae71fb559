//! What each pass makes of a small function.

use kernc_ir::passes::{Policy, compact, inline, optimize};
use kernc_ir::text::parse;
use kernc_ir::{Function, verify};

/// `header` is a signature, a linkage and flags.
fn function(header: &str, body: &str) -> Function {
    let function = parse(&format!("function @f{header} {{\n{body}\n}}")).unwrap().functions.remove(0);
    verify(&function).unwrap();
    function
}

#[track_caller]
fn check(header: &str, before: &str, after: &str) {
    let (mut actual, mut expected) = (function(header, before), function(header, after));
    optimize(&mut actual, 1);
    verify(&actual).unwrap();
    compact(&mut expected);
    assert!(actual == expected, "expected:\n{expected}\nactual:\n{actual}");
}

#[test]
fn fields_pass_through_copies() {
    check(
        "(f32, ptr) -> f32 external",
        "$0 = slot 16 align 8
         $1 = slot 16 align 8
         $2 = slot 16 align 8
         entry(%x: f32, %p: ptr):
           %a: ptr.private = slot_address $0
           %b: ptr.private = slot_address $1
           %c: ptr.private = slot_address $2
           fill align 8 %a, 0:i8, 16:i64
           store align 4 %a, %x
           copy align 8 %b, %a, 16:i64
           copy align 8 %c, %b, 16:i64
           %generic: ptr = spacecast %c
           %second: ptr = ptradd %generic, 4:i64
           %zero: f32 = load align 4 %second
           %first: f32 = load align 4 %c
           %sum: f32 = fadd %first, %zero
           return %sum",
        "entry(%x: f32, %p: ptr):
           %sum: f32 = fadd %x, 0.0:f32
           return %sum",
    );
}

#[test]
fn lanes_and_puns_stay_in_values() {
    check(
        "(f32x4, i32) -> f32x4 external",
        "$0 = slot 16 align 16
         entry(%v: f32x4, %bits: i32):
           %a: ptr.private = slot_address $0
           store align 16 %a, %v
           %z: ptr.private = ptradd %a, 8:i64
           store align 4 %z, %bits
           %r: f32x4 = load align 16 %a
           return %r",
        "entry(%v: f32x4, %bits: i32):
           %lane: f32 = bitcast %bits
           %r: f32x4 = insert %v, 2:i32, %lane
           return %r",
    );
}

#[test]
fn slots_stay_when_memory_can_be_seen() {
    for user in [
        "call @g(ptr.private) -> void %a",
        "store align 4 volatile %a, 1:i32",
        "store align 8 %a, 1:i64",
        "%at: ptr.private = ptradd %a, %n\nstore align 1 %at, 1:i8",
    ] {
        let body = format!(
            "$0 = slot 4 align 4
             entry(%n: i64):
               %a: ptr.private = slot_address $0
               {user}
               %r: i32 = load align 4 %a
               return %r"
        );
        check("(i64) -> i32 external", &body, &body);
    }
}

#[test]
fn only_aligned_addresses_are_loaded_before_the_choice() {
    for (offset, align, choice) in [(4, 4, "i32 = select"), (1, 4, "ptr = select"), (4, 1, "ptr = select")] {
        let body = format!(
            "$0 = slot 8 align 4
            entry(%p: ptr, %n: i32):
              %a: ptr.private = slot_address $0
              %bytes: ptr = spacecast %a
              %inside: ptr = ptradd %bytes, {offset}:i64
              call @fill(ptr) -> void %bytes
              %x: i32 = load align {align} %p
              %holds: bool = slt %x, %n
              %either: ptr = select %holds, %p, %inside
              %r: i32 = load align 4 %either
              return %r"
        );
        let mut function = function("(ptr, i32) -> i32 external", &body);
        optimize(&mut function, 1);
        assert!(function.to_string().contains(choice), "{function}");
    }
}

#[test]
fn short_circuit_becomes_branches() {
    check(
        "(i32) -> void external",
        "entry(%a: i32):
           %first: bool = ne %a, 0:i32
           branch %first, second, join(0:i32)
         second:
           %r: i32 = call @test() -> i32
           %holds: bool = slt %r, 5:i32
           %wide: i32 = zext %holds
           jump join(%wide)
         join(%value: i32):
           %true: bool = ne %value, 0:i32
           branch %true, then, done
         then:
           call @act() -> void
           jump done
         done:
           return",
        "entry(%a: i32):
           %first: bool = ne %a, 0:i32
           branch %first, second, done
         second:
           %r: i32 = call @test() -> i32
           %holds: bool = slt %r, 5:i32
           branch %holds, then, done
         then:
           call @act() -> void
           jump done
         done:
           return",
    );
}

#[test]
fn constants_fold_as_the_target_computes() {
    for (ty, operation, result) in [
        ("f32", "fdiv 1.0:f32, 3.0:f32", "0.33333334"),
        ("f32", "stof 16777217:i32", "16777216.0"),
        ("f32", "utof 0x8000008000000001:i64", "0x5f000001"),
        ("f64", "fneg 0.0:f64", "-0.0"),
        ("f32", "fresize 1e300:f64", "0x7f800000"),
        ("i32", "ftos -2.9:f64", "-2"),
        ("i8", "ashr -128:i8, 7:i8", "-1"),
        ("i16x4", "mul 300:i16x4, 300:i16x4", "24464"),
        ("i128", "sext -1:i8", "-1"),
    ] {
        let before = format!("entry:\n%r: {ty} = {operation}\nreturn %r");
        check(&format!("() -> {ty} external"), &before, &format!("entry:\nreturn {result}:{ty}"));
    }
    for operation in ["sdiv 1:i32, 0:i32", "shl 1:i32, 32:i32", "ftos 1e10:f64", "bitcast 1:i16x2"] {
        let body = format!("entry:\n%r: i32 = {operation}\nreturn %r");
        check("() -> i32 external", &body, &body);
    }
}

#[test]
fn only_safe_invariants_leave_a_loop() {
    let looping = |before: &str, inside: &str| {
        format!(
            "entry(%p: ptr, %a: i32, %b: i32):
               {before}
               jump head
             head:
               %go: i32 = load align 4 %p
               switch %go, 0: done, default: body
             body:
               {inside}
               %quotient: i32 = sdiv %product, %b
               store align 4 %p, %quotient
               jump head
             done:
               return"
        )
    };
    let product = "%product: i32 = mul %a, %b";
    check("(ptr, i32, i32) -> void external", &looping("", product), &looping(product, ""));
}

#[test]
fn spaces_spread_until_they_conflict() {
    check(
        "(ptr, i32) -> void external kernel",
        "entry(%p: ptr, %n: i32):
           %tile: ptr.local = address @tile
           %generic: ptr = spacecast %tile
           jump head(%generic)
         head(%at: ptr):
           %v: i32 = load align 4 %at
           store align 4 %p, %v
           %next: ptr = ptradd %at, 4:i64
           %more: bool = ne %v, %n
           %either: ptr = select %more, %p, %at
           store align 4 %either, %n
           branch %more, head(%next), done
         done:
           return",
        "entry(%p: ptr, %n: i32):
           %global: ptr.global = spacecast %p
           %tile: ptr.local = address @tile
           jump head(%tile)
         head(%at: ptr.local):
           %v: i32 = load align 4 %at
           store align 4 %global, %v
           %next: ptr.local = ptradd %at, 4:i64
           %more: bool = ne %v, %n
           %generic: ptr = spacecast %at
           %either: ptr = select %more, %p, %generic
           store align 4 %either, %n
           branch %more, head(%next), done
         done:
           return",
    );
}

/// The calls that remain in a function that calls `@a`, given each callee's name, flags and body.
fn calls_left(policy: Policy, callees: &[(&str, &str, &str)]) -> Vec<String> {
    let text = callees.iter().map(|(name, flags, body)| {
        format!("function @{name}() -> void {flags} {{\nentry:\n{body}\nreturn\n}}\n")
    });
    let module = parse(&text.collect::<String>()).unwrap();
    let mut caller = function("() -> void external", "entry:\ncall @a() -> void\nreturn");
    inline(&mut caller, &mut |name| module.functions.iter().find(|it| it.name == name), policy);
    verify(&caller).unwrap();
    caller.referenced_symbols().iter().map(|name| name.as_str().to_owned()).collect()
}

#[test]
fn inlining_follows_its_policy() {
    let (call_a, call_b) = ("call @a() -> void\n", "call @b() -> void\n");
    let long = call_b.repeat(30);
    assert_eq!(calls_left(Policy::Small, &[("a", "shared", call_b)]), ["b"]);
    assert_eq!(calls_left(Policy::Small, &[("a", "shared", &long)]), ["a"]);
    assert_eq!(calls_left(Policy::Small, &[("a", "shared always_inline", &long)]), ["b"]);
    assert_eq!(calls_left(Policy::Everything, &[("a", "shared", &long)]), ["b"]);
    assert_eq!(calls_left(Policy::Everything, &[("a", "shared", call_b), ("b", "shared", call_a)]), ["a"]);

    let never = "shared never_inline";
    assert_eq!(calls_left(Policy::Everything, &[("a", never, call_b), ("b", never, "")]), ["a"]);
    assert!(
        calls_left(Policy::Everything, &[("a", never, call_b), ("b", never, "barrier local")]).is_empty()
    );

    for (flags, body) in
        [("weak", ""), ("shared", "%p: ptr = alloca 8:i64"), ("shared", "call @_setjmp() -> void")]
    {
        assert_eq!(calls_left(Policy::Small, &[("a", &format!("{flags} always_inline"), body)]), ["a"]);
    }
}

#[test]
fn exponential_inlining_stops() {
    let names: Vec<String> = (1..=40).map(|length| "a".repeat(length)).collect();
    let bodies: Vec<String> =
        names.iter().map(|name| format!("call @{name}a() -> void\n").repeat(2)).collect();
    let callees: Vec<_> =
        names.iter().zip(&bodies).map(|(name, body)| (&**name, "shared", &**body)).collect();
    assert!(!calls_left(Policy::Everything, &callees).is_empty());
}

#[test]
fn an_inlined_body_hands_its_exceptions_to_the_caller() {
    let mut callee = function(
        "() -> void shared",
        "$0 = slot 16 align 8
         entry:
           %landing: ptr.private = slot_address $0
           call @work() -> void
           invoke (@inner) %landing, done, pad
         done:
           call @more() -> void
           return
         pad:
           call @undo() -> void
           resume %landing",
    );
    callee.non_throwing.push(kernc_intern::Symbol::new("undo"));
    let mut caller = function(
        "() -> i32 external",
        "$0 = slot 16 align 8
         entry:
           %landing: ptr.private = slot_address $0
           call @callee() -> void
           invoke (any) %landing, done, pad
         done:
           return 0:i32
         pad:
           %selector: i32 = selector @outer
           return %selector",
    );
    inline(&mut caller, &mut |name| (name.as_str() == "callee").then_some(&callee), Policy::Small);
    optimize(&mut caller, 1);
    verify(&caller).unwrap();
    let text = caller.to_string();
    let ends =
        text.lines().map(str::trim).filter(|line| line.starts_with("invoke") || line.starts_with("resume"));
    let ends: Vec<_> = ends.filter_map(|line| line.split(" %").next()).collect();
    assert_eq!(ends, ["invoke (@inner, any)", "invoke (any)"], "{text}");
    let mut read = parse(&text).unwrap().functions.remove(0);
    compact(&mut read);
    assert_eq!(read, caller);
}
