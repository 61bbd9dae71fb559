//! The values of literals.

use kernc_preprocess::literal::{Encoding, FloatSuffix, Number, character, number, string};

#[test]
fn numbers() {
    let int = |value, decimal, unsigned, longs| Ok(Number::Int { value, decimal, unsigned, longs });
    assert_eq!(number("1'000"), int(1000, true, false, 0));
    assert_eq!(number("0xe1LLu"), int(0xe1, false, true, 2));
    assert_eq!(number("017ul"), int(15, false, true, 1));
    assert_eq!(number("0b101"), int(5, false, false, 0));
    let float = |digits: &str, suffix| Ok(Number::Float { digits: digits.into(), suffix });
    assert_eq!(number("09.e-1f"), float("09.e-1", FloatSuffix::Float));
    assert_eq!(number("0x.8p1L"), float("0x.8p1", FloatSuffix::Long));
    assert_eq!(number(".5h"), float(".5", FloatSuffix::Half));
    for wrong in
        ["08", "0x", "1f", "1e+", "0x1.0", "1lL", "1uu", "18446744073709551616", "1.2.3", "1é", "1_km"]
    {
        assert!(number(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn characters() {
    assert_eq!(character(br"'\377'"), Ok((Encoding::Plain, -1, false)));
    assert_eq!(character(b"'ab'"), Ok((Encoding::Plain, 0x6162, true)));
    assert_eq!(character("L'é'".as_bytes()), Ok((Encoding::Wide, 0xe9, false)));
    for wrong in ["''", r"'\x100'", r"'\x'", "u'😀'", r"'\u12'"] {
        assert!(character(wrong.as_bytes()).is_err(), "{wrong}");
    }
}

#[test]
fn strings() {
    let join = |parts: &[&[u8]]| string(parts.iter().copied());
    assert_eq!(
        join(&[br#""\x1""#, b"\"2\xe9\\u00e9\""]),
        Ok((Encoding::Plain, vec![1, 0x32, 0xe9, 0xc3, 0xa9]))
    );
    assert_eq!(
        join(&["\"😀\"".as_bytes(), br#"uR"x(\")x""#]),
        Ok((Encoding::Utf16, vec![0xd83d, 0xde00, 0x5c, 0x22]))
    );
    assert!(join(&[br#"u"""#, br#"L"""#]).is_err());
}
