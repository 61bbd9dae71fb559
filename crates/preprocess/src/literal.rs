//! What the spelling of a literal means. An error is the message to show.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Number {
    Int {
        value: u64,
        decimal: bool,
        unsigned: bool,
        /// How many `l`s the suffix has.
        longs: u8,
    },
    Float {
        /// Decimal or hexadecimal, without suffix and separators.
        digits: String,
        suffix: FloatSuffix,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    Half,
    Float,
    Long,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Plain,
    Utf8,
    Utf16,
    Utf32,
    Wide,
}

pub fn number(spelling: &str) -> Result<Number, String> {
    let joined;
    let mut text = spelling;
    if text.contains('\'') {
        joined = text.replace('\'', "");
        text = &joined;
    }
    let (radix, start) = match text.as_bytes() {
        [b'0', b'x' | b'X', b'.' | b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F', ..] => (16, 2),
        [b'0', b'b' | b'B', b'0'..=b'9', ..] => (2, 2),
        [b'0', ..] => (8, 0),
        _ => (10, 0),
    };
    let end = digits_end(text, start, radix.max(10));
    let exponent = if radix == 16 { ['p', 'P'] } else { ['e', 'E'] };
    if radix != 2 && text[end..].starts_with(['.', exponent[0], exponent[1]]) {
        return float(text, end, radix == 16);
    }
    let (digits, suffix) = (&text[start..end], &text[end..]);
    let rest = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let longs = match rest.unwrap_or(suffix) {
        "" => 0,
        "l" | "L" => 1,
        "ll" | "LL" => 2,
        _ => return Err(suffix_error(suffix, "integer")),
    };
    if let Some(digit) = digits.chars().find(|digit| !digit.is_digit(radix)) {
        return Err(format!(
            "invalid digit '{digit}' in {} constant",
            if radix == 8 { "octal" } else { "binary" }
        ));
    }
    let value = u64::from_str_radix(digits, radix)
        .map_err(|_| "integer literal is too large to be represented in any integer type")?;
    Ok(Number::Int { value, decimal: radix == 10, unsigned: rest.is_some(), longs })
}

fn digits_end(text: &str, start: usize, radix: u32) -> usize {
    start + text[start..].chars().take_while(|digit| digit.is_digit(radix)).count()
}

/// The whole part of the number ends at `end`.
fn float(text: &str, mut end: usize, is_hexadecimal: bool) -> Result<Number, String> {
    if text[end..].starts_with('.') {
        end = digits_end(text, end + 1, if is_hexadecimal { 16 } else { 10 });
    }
    if is_hexadecimal && &text[2..end] == "." {
        return Err("hexadecimal floating constant requires a significand".to_owned());
    }
    if text[end..].starts_with(if is_hexadecimal { ['p', 'P'] } else { ['e', 'E'] }) {
        let start = end + 1 + usize::from(text[end + 1..].starts_with(['+', '-']));
        end = digits_end(text, start, 10);
        if end == start {
            return Err("exponent has no digits".to_owned());
        }
    } else if is_hexadecimal {
        return Err("hexadecimal floating constant requires an exponent".to_owned());
    }
    let suffix = match &text[end..] {
        "" => FloatSuffix::None,
        "h" | "H" | "f16" | "F16" => FloatSuffix::Half,
        "f" | "F" => FloatSuffix::Float,
        "l" | "L" => FloatSuffix::Long,
        other => return Err(suffix_error(other, "floating")),
    };
    Ok(Number::Float { digits: text[..end].to_owned(), suffix })
}

fn suffix_error(suffix: &str, class: &str) -> String {
    format!("invalid suffix '{suffix}' on {class} constant")
}

/// A character or string literal, taken apart.
struct Quoted<'a> {
    encoding: Encoding,
    is_raw: bool,
    body: &'a [u8],
}

impl<'a> Quoted<'a> {
    fn new(spelling: &'a [u8], quote: u8) -> Result<Self, String> {
        let malformed = || format!("missing terminating {} character", quote as char);
        let open = memchr::memchr(quote, spelling).ok_or_else(malformed)?;
        let close = memchr::memrchr(quote, spelling).filter(|&close| close > open).ok_or_else(malformed)?;
        if close + 1 < spelling.len() {
            let class = if quote == b'"' { "string" } else { "character" };
            return Err(suffix_error(&String::from_utf8_lossy(&spelling[close + 1..]), class));
        }
        let raw_prefix = spelling[..open].strip_suffix(b"R");
        let encoding = match raw_prefix.unwrap_or(&spelling[..open]) {
            b"" => Encoding::Plain,
            b"u8" => Encoding::Utf8,
            b"u" => Encoding::Utf16,
            b"U" => Encoding::Utf32,
            b"L" => Encoding::Wide,
            _ => return Err(malformed()),
        };
        let mut body = &spelling[open + 1..close];
        if raw_prefix.is_some() {
            let margin = memchr::memchr(b'(', body).ok_or_else(malformed)? + 1;
            body = body.get(margin..body.len() - margin).ok_or_else(malformed)?;
        }
        Ok(Self { encoding, is_raw: raw_prefix.is_some(), body })
    }

    /// Appends the code units in `encoding`.
    fn decode(&self, encoding: Encoding, units: &mut Vec<u32>) -> Result<(), String> {
        let mut rest = self.body;
        while let [first, tail @ ..] = rest {
            rest = match first {
                b'\\' if !self.is_raw => escape(tail, encoding, units)?,
                b'\r' if tail.starts_with(b"\n") => tail,
                // Narrow strings keep their bytes, whether those are UTF-8 or not.
                _ if first.is_ascii() || encoding.unit_bits() == 8 => {
                    units.push(u32::from(*first));
                    tail
                }
                _ => {
                    let chunk = rest[..rest.len().min(4)].utf8_chunks().next();
                    let character = chunk.and_then(|chunk| chunk.valid().chars().next());
                    let character = character.ok_or("illegal character encoding in a wide literal")?;
                    encode(character, encoding, units);
                    &rest[character.len_utf8()..]
                }
            };
        }
        Ok(())
    }
}

impl Encoding {
    fn unit_bits(self) -> u32 {
        match self {
            Self::Plain | Self::Utf8 => 8,
            Self::Utf16 => 16,
            Self::Utf32 | Self::Wide => 32,
        }
    }
}

fn encode(character: char, encoding: Encoding, units: &mut Vec<u32>) {
    match encoding.unit_bits() {
        8 => units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
        16 => units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit))),
        _ => units.push(character.into()),
    }
}

/// Decodes the escape sequence that `text` continues after a backslash, and returns what follows it.
fn escape<'a>(text: &'a [u8], encoding: Encoding, units: &mut Vec<u32>) -> Result<&'a [u8], String> {
    let read = |text: &'a [u8], radix: u32, most: usize| {
        let digits = text.iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
        let add = |(value, count): (u64, usize), digit| {
            (value.saturating_mul(radix.into()).saturating_add(u64::from(digit)), count + 1)
        };
        let (value, count) = digits.fold((0, 0), add);
        (value, count, &text[count..])
    };
    let (&first, tail) = text.split_first().ok_or("a literal ends in a backslash")?;
    let (value, rest) = match first {
        b'a' => (7, tail),
        b'b' => (8, tail),
        b't' => (9, tail),
        b'n' => (10, tail),
        b'v' => (11, tail),
        b'f' => (12, tail),
        b'r' => (13, tail),
        b'e' | b'E' => (27, tail),
        b'0'..=b'7' => {
            let (value, _, rest) = read(text, 8, 3);
            (value, rest)
        }
        b'x' => match read(tail, 16, usize::MAX) {
            (_, 0, _) => return Err("\\x used with no following hex digits".to_owned()),
            (value, _, rest) => (value, rest),
        },
        b'u' | b'U' => {
            let length = if first == b'u' { 4 } else { 8 };
            let (value, count, rest) = read(tail, 16, length);
            if count < length {
                return Err("incomplete universal character name".to_owned());
            }
            encode(char::from_u32(value as u32).ok_or("invalid universal character")?, encoding, units);
            return Ok(rest);
        }
        // As in GCC and clang, an unknown escape is the character itself.
        0x80.. => return Ok(text),
        _ => (first.into(), tail),
    };
    if value >> encoding.unit_bits() != 0 {
        return Err(format!("{} escape sequence out of range", if first == b'x' { "hex" } else { "octal" }));
    }
    units.push(value as u32);
    Ok(rest)
}

/// The value of a character literal, and whether it has several characters. A single plain
/// character is sign-extended.
pub fn character(spelling: &[u8]) -> Result<(Encoding, i64, bool), String> {
    let literal = Quoted::new(spelling, b'\'')?;
    let mut units = Vec::new();
    literal.decode(literal.encoding, &mut units)?;
    let value = match (literal.encoding, &units[..]) {
        (_, []) => return Err("empty character constant".to_owned()),
        (Encoding::Plain, &[unit]) => (unit as i8).into(),
        (Encoding::Plain, _) => units.iter().fold(0, |value: i32, &unit| value << 8 | unit as i32).into(),
        (Encoding::Wide, &[unit]) => (unit as i32).into(),
        (_, &[unit]) => unit.into(),
        _ => return Err("character too large for enclosing character literal type".to_owned()),
    };
    Ok((literal.encoding, value, units.len() > 1))
}

/// Joins adjacent string literals, raw ones too, into code units, without the final zero.
pub fn string<'a>(spellings: impl Iterator<Item = &'a [u8]> + Clone) -> Result<(Encoding, Vec<u32>), String> {
    let mut encoding = Encoding::Plain;
    for spelling in spellings.clone() {
        match Quoted::new(spelling, b'"')?.encoding {
            Encoding::Plain => {}
            own if encoding == Encoding::Plain || encoding == own => encoding = own,
            _ => return Err("cannot concatenate string literals of different encodings".to_owned()),
        }
    }
    let mut units = Vec::new();
    for spelling in spellings {
        Quoted::new(spelling, b'"')?.decode(encoding, &mut units)?;
    }
    Ok((encoding, units))
}

/// The bytes of one string literal, whatever its prefix.
pub fn narrow_string(spelling: &[u8]) -> Option<Vec<u8>> {
    let mut units = Vec::new();
    Quoted::new(spelling, b'"').ok()?.decode(Encoding::Plain, &mut units).ok()?;
    Some(units.into_iter().map(|unit| unit as u8).collect())
}
