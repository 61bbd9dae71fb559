//! The line with which `kernc watch` tells a person how a build went.

use std::mem::MaybeUninit;
use std::time::Duration;

use kernc_compile::Rebuilt;

pub fn line(ok: bool, time: Duration, rebuilt: &Rebuilt, has_color: bool) -> String {
    let (word, color) = if ok { ("built", 32) } else { ("failed", 31) };
    let word = if has_color { format!("\x1b[1;{color}m{word}\x1b[0m") } else { word.into() };
    let what = match rebuilt {
        _ if !ok => String::new(),
        Rebuilt::Named(names) if names.is_empty() => String::new(),
        Rebuilt::Named(names) => format!(" {}", names.join(", ")),
        Rebuilt::Many(count) => format!(" {count} definitions"),
    };
    format!("kernc: {} {word}{what} in {:.1} ms; watching for changes", clock(), time.as_secs_f64() * 1e3)
}

/// The local time of day.
fn clock() -> String {
    let mut parts = MaybeUninit::<libc::tm>::zeroed();
    // SAFETY: the pointers are to locals, and all zeros is a valid `tm`.
    let parts = unsafe {
        libc::localtime_r(&libc::time(std::ptr::null_mut()), parts.as_mut_ptr());
        parts.assume_init()
    };
    format!("{:02}:{:02}:{:02}", parts.tm_hour, parts.tm_min, parts.tm_sec)
}
