//! What the passes for each kind of machine make of a small kernel.

use kernc_ir::passes::{Goal, optimize, tune};
use kernc_ir::text::parse;
use kernc_ir::verify;

/// The text of a kernel with this body, once it is tuned. `%in` is `restrict`.
fn tuned(goal: Goal, body: &str) -> String {
    let text = format!(
        "function @f(ptr, ptr, i32) -> void external kernel {{
         $0 = slot 64 align 4
         entry(%in: ptr no_alias, %out: ptr, %n: i32):
         {body}
         return
         }}"
    );
    let mut function = parse(&text).unwrap().functions.remove(0);
    optimize(&mut function, 1);
    tune(&mut function, goal);
    verify(&function).unwrap();
    function.to_string()
}

/// A loop of `%i` up to `bound`, with `%bytes` four times that.
fn repeat(hint: &str, bound: &str, body: &str) -> String {
    format!(
        "jump head(0:i32)
         head(%i: i32) {hint}:
           %more: bool = slt %i, {bound}
           branch %more, body, done
         body:
           %wide: i64 = sext %i
           %bytes: i64 = mul %wide, 4:i64
           {body}
           %next: i32 = add no_signed_wrap %i, 1:i32
           jump head(%next)
         done:"
    )
}

#[track_caller]
fn assert_counts(text: &str, counts: &[(&str, usize)]) {
    for &(piece, count) in counts {
        assert_eq!(text.matches(piece).count(), count, "`{piece}` in\n{text}");
    }
}

const COPY: &str = "%from: ptr = ptradd %in, %bytes
                    %x: i32 = load align 4 %from
                    %to: ptr = ptradd %out, %bytes
                    store align 4 %to, %x";

#[test]
fn a_driver_gets_as_many_copies_as_a_hint_counts() {
    assert_counts(&tuned(Goal::Driver, &repeat("unroll 4", "%n", COPY)), &[("store", 4 + 1)]);
    assert_counts(&tuned(Goal::Driver, &repeat("unroll 4", "3:i32", COPY)), &[("store", 3), ("branch", 0)]);
    assert_counts(&tuned(Goal::Driver, &repeat("unroll", "3:i32", COPY)), &[("store", 1), ("unroll:", 1)]);
}

#[test]
fn only_the_librarys_pow_becomes_a_product() {
    for (flag, calls) in [("library", 0), ("", 1)] {
        let body = format!(
            "%x: f64 = load align 8 %in
             %square: f64 = call @pow(f64, f64) -> f64 {flag} %x, 2.0:f64
             store align 8 %out, %square"
        );
        assert_counts(&tuned(Goal::Host, &body), &[("call", calls), ("fmul", 1 - calls)]);
    }
}

#[test]
fn an_unrolled_array_becomes_values() {
    let fill =
        repeat("", "16:i32", "%element: ptr.private = ptradd %array, %bytes\nstore align 4 %element, %i");
    let body = format!(
        "%array: ptr.private = slot_address $0\n{fill}
         %third: ptr.private = ptradd %array, 12:i64
         %x: i32 = load align 4 %third
         store align 4 %out, %x"
    );
    for goal in [Goal::Host, Goal::CpuDevice, Goal::Gpu] {
        assert_counts(&tuned(goal, &body), &[("slot", 0), ("branch", 0), ("const 3\n", 1)]);
    }
}

#[test]
fn hints_decide_the_copies() {
    let cases = [
        ("", "8:i32", 8, 0),
        ("unroll 1", "8:i32", 1, 1),
        ("unroll", "500:i32", 500, 0),
        ("", "%n", 4 + 1, 2),
        ("unroll 8", "%n", 8 + 1, 2),
    ];
    for (hint, bound, stores, loops) in cases {
        let text = tuned(Goal::Gpu, &repeat(hint, bound, COPY));
        assert_counts(
            &text,
            &[("store", stores), ("read_only", stores), ("unroll 1", loops), ("sext", loops)],
        );
    }
}

#[test]
fn a_written_or_escaped_parameter_is_not_read_only() {
    for use_of_it in ["store align 4 %in, %n", "store align 8 %out, %in"] {
        let body = format!("{}\n{use_of_it}", repeat("unroll 1", "%n", COPY));
        assert_counts(&tuned(Goal::Gpu, &body), &[("read_only", 0)]);
    }
}

#[test]
fn loads_leave_a_loop_unless_it_may_write_there() {
    let sum = "%x: i32 = load align 4 %in\n%y: i32 = load align 4 %out\n%z: i32 = add %x, %y\nstore align 4 %out, %z";
    let loads_in_loop = |body: &str| {
        let text = tuned(Goal::Host, &repeat("unroll 1", "%n", body));
        text.split_once("unroll 1").unwrap().1.matches("load").count()
    };
    assert_eq!(loads_in_loop(sum), 0);
    assert_eq!(loads_in_loop(&format!("{sum}\n%to: ptr = ptradd %out, %bytes\nstore align 4 %to, %i")), 1);
    assert_eq!(loads_in_loop(&format!("{sum}\nbarrier global")), 2);
}

#[test]
fn a_driver_gets_a_sum_out_of_memory_only_around_math() {
    let stores_in_loop = |op: &str, read: &str| {
        let sum = format!(
            "%from: ptr = ptradd {read}, %bytes
             %x: f32 = load align 4 %from
             %old: f32 = load align 4 %out
             %new: f32 = {op} %old, %x
             store align 4 %out, %new"
        );
        let text = tuned(Goal::Driver, &repeat("unroll 1", "%n", &sum));
        let rounds = text.split_once("unroll 1").unwrap().1;
        rounds[..rounds.find("add no_signed_wrap").unwrap()].matches("store").count()
    };
    assert_eq!(stores_in_loop("math fmax", "%in"), 0);
    assert_eq!(stores_in_loop("math fmax", "%out"), 1);
    assert_eq!(stores_in_loop("fadd", "%in"), 1);
}

#[test]
fn aligned_neighbours_become_a_vector() {
    let through_slot = |align: u32| {
        let body = format!(
            "%copy: ptr.private = slot_address $0
             copy align {align} read_only %copy, %out, 16:i64
             copy align {align} %in, %copy, 16:i64"
        );
        tuned(Goal::Gpu, &body)
    };
    assert_counts(&through_slot(16), &[("i32x4 = load align 16 read_only", 1), ("load", 1), ("store", 1)]);
    assert_counts(&through_slot(8), &[("i32x2 = load align 8", 2), ("store", 2)]);
    assert_counts(&through_slot(4), &[("i32 = load align 4", 4), ("store", 4)]);
}

#[test]
fn only_allowed_products_are_fused() {
    let fused = |goal, product: &str, sum: &str| {
        let body = format!(
            "%x: f32 = load align 4 %in
             %p: f32 = fmul {product} %x, %x
             %s: f32 = fsub {sum} %x, %p
             store align 4 %out, %s"
        );
        tuned(goal, &body)
    };
    assert_counts(&fused(Goal::Gpu, "contract", "contract"), &[("math fma", 1), ("fneg", 1), ("fmul", 0)]);
    assert_counts(&fused(Goal::Gpu, "", "contract"), &[("math", 0)]);
    assert_counts(&fused(Goal::Gpu, "contract", ""), &[("math", 0)]);
    assert_counts(&fused(Goal::CpuDevice, "contract", "contract"), &[("math", 0)]);
}
