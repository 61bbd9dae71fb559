//! The text form reads what it prints, and it and the verifier name what is wrong.

use kernc_ir::text::parse;
use kernc_ir::verify;

const SAMPLE: &str = r#"global @"a b" weak constant size 16 align 8 read_only bytes "00ff" relocation 8 @f -4 generic
function @f(sext i8, aggregate(8 align 4, 0: i32, 4: f32)) variadic 2 -> in_place shared never_inline {
  $0 = slot 24 align 8
  !0 = @f scope 0 "a %22b%22.cu" 12 3
  !1 = @g scope 2 "c.h" 4 10 inlined_at !0
b0(%0: ptr.private, %1: i8, %2: ptr.private no_alias):
  %3: f32x4 = const 1e-7
  %4: f32x2 = shuffle (7, 0) %3, %3
  %5: i8x2 = convert to_signed saturate rtz %4
  %6: f32x4 = math_in_memory vstore_half_r literal 1 %3, %0
  %7: f16 = const 0x3c00
  %8: i8 = atomic compare_exchange acquire device %0, %1, %1
  %9: ptr = va_arg f80 %2
  %10: ptr = thread_local_address @t
  %11: i32 = call_indirect (zext i8) -> i32 %1, %10
  %12: i64 = global_offset 2
  fence sequential system
  statement !1
  declare 3 %0 !0
  barrier global
  copy align 4 volatile read_only %0, %2, %12
  switch %1, 255: b1(%8), default: b2
b1(%18: i8) unroll 4:
  trap
b2 unroll:
  unreachable
}
"#;

#[test]
fn round_trip() {
    let module = parse(SAMPLE).unwrap();
    verify(&module.functions[0]).unwrap();
    assert_eq!(module.to_string(), SAMPLE);
}

#[test]
fn cut_text_never_panics() {
    let start = SAMPLE.find("function").unwrap();
    assert!((start + 1..SAMPLE.len() - 1).all(|end| parse(&SAMPLE[..end]).is_err()));
    for (at, _) in SAMPLE.char_indices() {
        let damaged = parse(&[&SAMPLE[..at], &SAMPLE[at + 1..]].concat());
        damaged.iter().flat_map(|module| &module.functions).for_each(|function| _ = verify(function));
    }
}

#[test]
fn faults_are_named() {
    for (body, fault) in [
        ("%a: i32 = frob %n", "line 3: unknown operation `frob`"),
        ("return %missing", "never defines %missing"),
        ("jump nowhere", "expected a block, found `nowhere`"),
        ("%a: i32 = add %n, 1:i64", "is ill-typed, with arguments (i32, i64)"),
        ("%a: i32 = add %b, %n\n%b: i32 = neg %n", "%2 is not available"),
        (
            "switch %n, 0: a, default: b\na:\n%v: i32 = neg %n\njump b\nb:\nreturn %v",
            "not available at the end",
        ),
        ("jump next\nnext(%a: i32):\nreturn %a", "`jump b1` in b0 is ill-typed"),
        ("jump entry(%n)", "b0 cannot jump to b0"),
        ("switch %n, 1: a, 1: a, default: a\na:", "is ill-typed"),
        ("%a: bool = load align 1 0:ptr", "is ill-typed"),
        ("return", "`return` in b0 is ill-typed"),
    ] {
        let text = format!("function @f(i32) -> i32 external {{\nentry(%n: i32):\n{body}\n}}");
        let error = parse(&text).and_then(|module| verify(&module.functions[0])).unwrap_err();
        assert!(error.contains(fault), "{error}");
    }
}
