//! Formats a device's `printf` on the host, so that every device prints alike.

use std::ffi::{CString, c_char, c_int};
use std::ptr;

use crate::buffer::{self, append};
use crate::error::Result;
use crate::libc;

/// Each conversion and each `*` takes one of `values`, and each `%s` also one of `strings`.
/// A conversion that is unknown or has no value is printed as written.
pub fn format<'a>(
    mut format: &[u8],
    mut values: impl Iterator<Item = u64>,
    mut strings: impl Iterator<Item = &'a [u8]>,
) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    while let Some(percent) = format.iter().position(|&byte| byte == b'%') {
        append(&mut text, &format[..percent])?;
        format = &format[percent..];
        // The device skips the same characters, so both sides agree on what each value is for.
        let modifiers =
            format[1..].iter().take_while(|byte| b"0123456789.*-+ #'hlLqjzt".contains(byte)).count();
        let Some(spec) = format.split_off(..modifiers + 2) else { break };
        match convert(&spec[1..=modifiers], spec[modifiers + 1], &mut values, &mut strings) {
            Some(converted) => append(&mut text, &converted?)?,
            None => append(&mut text, spec)?,
        }
    }
    append(&mut text, format)?;
    Ok(text)
}

fn convert<'a>(
    modifiers: &[u8],
    conversion: u8,
    values: &mut impl Iterator<Item = u64>,
    strings: &mut impl Iterator<Item = &'a [u8]>,
) -> Option<Result<Vec<u8>>> {
    let mut layout = vec![b'%'];
    let mut length = Vec::new();
    for &modifier in modifiers {
        match modifier {
            b'*' => match values.next()? as c_int {
                // A negative precision counts as none.
                ..0 if layout.ends_with(b".") => layout.truncate(layout.len() - 1),
                number => layout.extend(number.to_string().bytes()),
            },
            b'h' => length.push(b'h'),
            b'l' | b'L' | b'q' | b'j' | b'z' | b't' => length = b"ll".into(),
            _ => layout.push(modifier),
        }
    }
    let spec = |length: &[u8]| CString::new([&layout, length, &[conversion]].concat()).ok();
    // SAFETY: each specification has one conversion, and gets a value of its type. An `int` is read
    // from the low half of the register that holds the word.
    unsafe {
        match conversion {
            b'%' => Some(Ok(b"%".into())),
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => {
                let value = values.next()?;
                print(spec(&length)?, |to, size, spec| libc::snprintf(to, size, spec, value))
            }
            b'c' | b'p' => {
                let value = values.next()?;
                print(spec(b"")?, |to, size, spec| libc::snprintf(to, size, spec, value))
            }
            b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
                let value = f64::from_bits(values.next()?);
                print(spec(b"")?, |to, size, spec| libc::snprintf(to, size, spec, value))
            }
            b's' => {
                let is_null = values.next()? == 0;
                let value = CString::new(if is_null { b"(null)" } else { strings.next()? }).ok()?;
                print(spec(b"")?, |to, size, spec| libc::snprintf(to, size, spec, value.as_ptr()))
            }
            _ => None,
        }
    }
}

/// Calls `snprintf` for the length, then for the text.
fn print(
    spec: CString,
    snprintf: impl Fn(*mut u8, usize, *const c_char) -> c_int,
) -> Option<Result<Vec<u8>>> {
    let length = usize::try_from(snprintf(ptr::null_mut(), 0, spec.as_ptr())).ok()?;
    Some(buffer::zeroed(length + 1).map(|mut text| {
        snprintf(text.as_mut_ptr(), text.len(), spec.as_ptr());
        text.pop();
        text
    }))
}

#[cfg(test)]
mod tests {
    fn check(format: &str, values: &[i64], strings: &[&str], expected: &str) {
        let values = values.iter().map(|&value| value as u64);
        let text = super::format(format.as_bytes(), values, strings.iter().map(|string| string.as_bytes()));
        assert_eq!(String::from_utf8(text.unwrap()).unwrap(), expected);
    }

    #[test]
    fn integers_have_the_width_of_their_modifier() {
        check("%d %u %hhd %c", &[-1, -1, 0x1ff, 65], &[], "-1 4294967295 -1 A");
        check("%lld %zu %#lx", &[-1 << 40, 1 << 40, 255], &[], "-1099511627776 1099511627776 0xff");
    }

    #[test]
    fn stars_take_values() {
        let half = 0.5f64.to_bits() as i64;
        check(
            "[%*d][%*d][%.*f][%.*lf]",
            &[3, 7, -3, 7, 2, half, -1, half],
            &[],
            "[  7][7  ][0.50][0.500000]",
        );
    }

    #[test]
    fn strings_are_padded_and_may_be_null() {
        check("%-4s|%s|%.2s 100%%", &[1, 0, 1], &["ab", "xyz"], "ab  |(null)|xy 100%");
    }

    #[test]
    fn bad_conversions_are_printed_as_written() {
        check("%n %y %d %d %5", &[1], &[], "%n %y 1 %d %5");
    }
}
