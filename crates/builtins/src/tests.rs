//! Checks the table as a whole, and the values that the arithmetic emitters compute.

use kernc_ir::{Function, Linkage, Op, Signature, Terminator, passes, verify};
use kernc_source::Language;

use super::*;
use crate::name::{ELEMENTS, Suffix};
use crate::table::TABLES;

const OPENCL_2: Dialect = Dialect { language: Language::OpenCl, version: 200 };

fn named(name: &str, language: Language) -> Vec<Builtin> {
    overloads(Symbol::new(name), Dialect::new(language))
}

/// Names that reach every stem, and every kind of suffix.
fn names() -> Vec<String> {
    let types = |lanes: &[&str], ends: &[&str]| -> Vec<String> {
        let types =
            ELEMENTS.iter().flat_map(|(element, _)| lanes.iter().map(move |n| format!("{element}{n}")));
        types.flat_map(|ty| ends.iter().map(move |end| format!("{ty}{end}"))).collect()
    };
    let mut names = Vec::new();
    for (table, row) in TABLES.iter().flat_map(|table| table.rows.iter().map(move |row| (table, row))) {
        let suffixes = match row.suffix {
            Suffix::Conversion => types(&["", "3"], &["", "_sat", "_rtp", "_sat_rte"]),
            Suffix::Reinterpretation => types(&["", "3", "4", "16"], &[""]),
            _ => ["", "f", "l", "ll", "3", "16", "_rtz", "4_rtn"].map(String::from).into(),
        };
        for stem in row.stems.split_whitespace() {
            names.extend(suffixes.iter().map(|suffix| format!("{}{stem}{suffix}", table.prefix)));
        }
    }
    names
}

/// A function that returns the builtin of what `arguments` gives.
fn caller(builtin: &Builtin, side: Side, arguments: impl FnOnce(&mut Builder) -> Vec<Value>) -> Function {
    let signature = Signature::plain(builtin.params.iter().map(|param| param.ir()), builtin.result.ir());
    let mut function = Function::new(builtin.name, Linkage::Internal, signature);
    let mut builder = Builder::new(&mut function);
    let args = arguments(&mut builder);
    let result = builtin.emit(&mut builder, side, &args);
    builder.terminate(Terminator::Return(result));
    function
}

#[test]
fn every_overload_is_distinct_and_emits_valid_ir() {
    for name in names() {
        for dialect in [OPENCL_2, Dialect::new(Language::Cuda)] {
            let all = overloads(Symbol::new(&name), dialect);
            assert_eq!(exists(Symbol::new(&name), dialect), !all.is_empty(), "{name}");
            for (index, builtin) in all.iter().enumerate() {
                assert!(all[..index].iter().all(|other| other.params != builtin.params), "{builtin:?}");
                let sides: &[Side] =
                    if dialect.is_opencl() { &[Side::Device] } else { &[Side::Host, Side::Device] };
                for &side in sides.iter().filter(|&&side| builtin.side.is_none_or(|only| only == side)) {
                    let function = caller(builtin, side, |builder| builder.function.params().to_vec());
                    verify(&function).unwrap_or_else(|fault| panic!("{fault}\n{function}"));
                }
            }
        }
    }
}

#[test]
fn names_belong_to_their_dialects() {
    for name in [
        "vload",
        "vload5",
        "convert_float_sat",
        "convert_int4_rte_sat",
        "as_int1",
        "sqrtf",
        "__builtin_sqrtl",
    ] {
        assert!(named(name, Language::OpenCl).is_empty(), "{name}");
    }
    assert!(named("sqrt", Language::Cuda).is_empty() && named("__kernc_barrier", Language::C).is_empty());
    assert_eq!(named("__builtin_sqrtl", Language::C)[0].side, Some(Side::Host));
    assert_eq!(named("__builtin_modff", Language::C)[0].result.ir(), Type::F32);
    assert_eq!(named("__kernc_convert_uint_rtn", Language::Cuda)[0].side, Some(Side::Device));
}

#[test]
fn patterns_expand() {
    // Three precisions: six shapes, and five vectors with a scalar.
    assert_eq!(named("fmax", Language::OpenCl).len(), 3 * (6 + 5));
    assert_eq!(named("vload4", Language::OpenCl).len(), 11 * 4);
    assert_eq!(overloads(Symbol::new("vstore4"), OPENCL_2).len(), 11 * 4);
    assert!(named("as_int3", Language::OpenCl).iter().all(|it| it.params[0].ir().size() == 16));
}

/// What the overload with these parameter types gives for constants.
fn evaluate(name: &str, language: Language, args: &[(Arithmetic, i128)]) -> i128 {
    let takes = |builtin: &&Builtin| {
        builtin
            .params
            .iter()
            .map(|param| param.innermost())
            .eq(args.iter().map(|arg| ValueType::Number(arg.0, 1)))
    };
    let all = named(name, language);
    let builtin = all.iter().find(takes).unwrap();
    let mut function = caller(builtin, Side::Device, |builder| {
        let argument = |(param, &(_, bits)): (&BuiltinType, _)| match param {
            BuiltinType::Pointer { .. } => builder.function.params()[args.len() - 1],
            BuiltinType::Value(ty) => builder.int(ty.ir(), bits),
        };
        builtin.params.iter().zip(args).map(argument).collect()
    });
    passes::optimize(&mut function, 2);
    let result = &function[function[Function::ENTRY].terminator.operand().unwrap()];
    let Op::Const(bits) = result.op else { panic!("not constant:\n{function}") };
    if builtin.result.is_signed() { result.ty.signed(bits) } else { bits as i128 }
}

#[test]
fn integer_functions_compute() {
    use Arithmetic::*;
    let opencl = |name, args: &[_]| evaluate(name, Language::OpenCl, args);
    assert_eq!(opencl("abs", &[(Char, -128)]), 128);
    assert_eq!(opencl("abs_diff", &[(Char, -128), (Char, 127)]), 255);
    assert_eq!(opencl("rotate", &[(UChar, 0x81), (UChar, 9)]), 3);
    assert_eq!(opencl("upsample", &[(Char, -1), (UChar, 0xfe)]), -2);
    assert_eq!(opencl("convert_uchar_sat", &[(Int, -5)]), 0);
    assert_eq!(opencl("convert_int_sat", &[(UInt, 1 << 31)]), i32::MAX.into());
    assert_eq!(opencl("get_local_size", &[(UInt, 3)]), 1);
    assert_eq!(opencl("__builtin_bswap64", &[(ULong, 0x0102_0304_0506_0708)]), 0x0807_0605_0403_0201);
    assert_eq!(opencl("__builtin_bitreverse16", &[(UShort, 0x1234)]), 0x2c48);
    assert_eq!(opencl("__builtin_isinf_sign", &[(Float, f32::NEG_INFINITY.to_bits().into())]), -1);
    assert_eq!(opencl("isnormal", &[(Double, 1)]), 0);
}

#[test]
fn overflow_is_judged_at_infinite_precision() {
    use Arithmetic::*;
    let (least, most) = (i128::from(i64::MIN), i128::from(u64::MAX));
    let operands = [(Int, -1), (Int, 100), (UInt, 0), (Long, least), (Long, -least - 1), (ULong, most)];
    for (to, range) in [(SChar, -128..=127), (Long, least..=-least - 1), (ULong, 0..=most)] {
        for (x, y) in operands.iter().flat_map(|&x| operands.map(|y| (x, y))) {
            for (name, exact) in
                [("__builtin_add_overflow", x.1 + y.1), ("__builtin_sub_overflow", x.1 - y.1)]
            {
                let overflows = evaluate(name, Language::C, &[x, y, (to, 0)]);
                assert_eq!(overflows == 1, !range.contains(&exact), "{name} {x:?} {y:?} {to:?}");
            }
        }
    }
}
