//! The formats of `printf`, `scanf` and their kin, against the arguments.

use kernc_builtins::Builtin;
use kernc_hir::{self as hir, TemplateArg};
use kernc_source::Warning;

use super::{Lint, attribute};
use crate::model::Arithmetic::*;
use crate::model::*;
use crate::types::to_unsigned;

/// The C library does not mark these. The format is the last named parameter of each.
const LIBRARY: [&str; 9] =
    ["printf", "fprintf", "sprintf", "snprintf", "dprintf", "asprintf", "scanf", "fscanf", "sscanf"];

/// What a conversion takes.
#[derive(Clone, Copy)]
enum Wanted {
    /// Of either sign.
    Number(Arithmetic),
    PointerTo(Arithmetic),
    AnyPointer,
}

struct Conversion<'t> {
    text: &'t str,
    wanted: Wanted,
}

enum Fault<'t> {
    Invalid(&'t str),
    /// Numbered arguments, or OpenCL's vectors.
    NotUnderstood,
}

fn parse(format: &str, is_scan: bool) -> Result<Vec<Conversion<'_>>, Fault<'_>> {
    let (mut conversions, mut rest) = (Vec::new(), format);
    while let Some(start) = rest.find('%').map(|index| &rest[index..]) {
        let is_option = |it: char| it.is_ascii_digit() || "-+ #'I.*".contains(it) || (is_scan && it == 'm');
        let sized = start[1..].trim_start_matches(is_option);
        let letter = sized.trim_start_matches(['h', 'l', 'L', 'q', 'j', 'z', 't']);
        let (options, length) = (&start[1..start.len() - sized.len()], &sized[..sized.len() - letter.len()]);
        let mut after = letter.chars();
        let letter = after.next();
        rest = after.as_str();
        if letter == Some('[') && is_scan {
            // The first member of the set may be `]`.
            let mut members = rest.strip_prefix('^').unwrap_or(rest).chars();
            members.next();
            rest = members.as_str().split_once(']').ok_or(Fault::Invalid(start))?.1;
        }
        let text = &start[..start.len() - rest.len()];
        let integer = match length {
            "hh" if is_scan => Char,
            "h" if is_scan => Short,
            "" | "h" | "hh" => Int,
            "ll" | "q" | "L" => LongLong,
            _ => Long,
        };
        let number = if is_scan { Wanted::PointerTo } else { Wanted::Number };
        let wanted = match letter {
            Some('$' | 'v') => return Err(Fault::NotUnderstood),
            Some('%' | 'm') => continue,
            _ if is_scan && options.contains('*') => continue,
            _ if is_scan && options.contains('m') => Wanted::AnyPointer,
            Some('d' | 'i' | 'o' | 'u' | 'x' | 'X' | 'b' | 'B') => number(integer),
            Some('a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G') => number(match length {
                "L" | "ll" => LongDouble,
                "" if is_scan => Float,
                _ => Double,
            }),
            Some('c' | 'C') if !is_scan => Wanted::Number(Int),
            Some('c' | 's' | '[') if length.is_empty() => Wanted::PointerTo(Char),
            Some('c' | 's' | 'S' | '[' | 'p' | 'n') => Wanted::AnyPointer,
            _ => return Err(Fault::Invalid(text)),
        };
        conversions.extend(options.matches('*').map(|_| Conversion { text, wanted: Wanted::Number(Int) }));
        conversions.push(Conversion { text, wanted });
    }
    Ok(conversions)
}

impl Lint<'_, '_> {
    pub(super) fn check_format_call(&mut self, callee: ExprId, args: &[ExprId], site: Site) {
        let Some(ty) = self.body[callee].ty.as_function().filter(|ty| ty.variadic) else { return };
        let Some(function) = self.called(callee) else { return };
        let (decl, tree) = (function.decl(self.db), function.tree(self.db));
        let named = ty.params.len() + usize::from(crate::decls::is_method(self.db, function));
        if let Some(mark) = attribute(decl, &["format"])
            && let [TemplateArg::Expr(style), TemplateArg::Expr(position), _] = mark.args[..]
            && let (hir::ExprKind::Name(style), hir::ExprKind::Number(position)) =
                (&tree[style].kind, &tree[position].kind)
            && let Some((style, position)) = style.as_plain().zip(position.as_str().parse().ok())
        {
            let style = style.as_str().trim_matches('_');
            self.check_format(style.strip_prefix("gnu_").unwrap_or(style), args, position, named, site);
        } else if let Some(name) = decl.identifier().filter(|_| !function.source.item.is_user()) {
            self.check_format(name.as_str(), args, named, named, site);
        }
    }

    pub(super) fn check_format_builtin(&mut self, builtin: &Builtin, args: &[ExprId], site: Site) {
        if builtin.variadic {
            let named = builtin.params.len();
            self.check_format(
                builtin.name.as_str().trim_start_matches("__builtin_"),
                args,
                named,
                named,
                site,
            );
        }
    }

    /// Of a call like one of the function `name`. The format's `position` counts from 1.
    fn check_format(&mut self, name: &str, args: &[ExprId], position: usize, named: usize, site: Site) {
        let is_wanted = self.wants(Warning::Format) || self.wants(Warning::FormatExtraArgs);
        if !is_wanted || !LIBRARY.contains(&name) {
            return;
        }
        let Some(format) = args.get(position.wrapping_sub(1)).and_then(|&it| self.literal_text(it)) else {
            return;
        };
        let conversions = match parse(&format, name.ends_with("scanf")) {
            Ok(conversions) => conversions,
            Err(Fault::NotUnderstood) => return,
            Err(Fault::Invalid(text)) => {
                let message = format!("invalid conversion specifier '{}'", text.escape_debug());
                return self.warn(Warning::Format, site, message);
            }
        };
        let values = args.get(named..).unwrap_or_default();
        for (Conversion { text, wanted }, &value) in conversions.iter().zip(values) {
            if !self.fits(self.body[value].ty, *wanted) {
                let wanted = self.cx.show(match *wanted {
                    Wanted::Number(number) => number.into(),
                    Wanted::PointerTo(number) => Ty::from(number).pointer(),
                    Wanted::AnyPointer => Ty::void().pointer(),
                });
                let given = self.cx.show_type_of(value);
                let message =
                    format!("format '{text}' specifies type {wanted} but the argument has type {given}");
                self.warn(Warning::Format, self.body[value].site, message);
            }
        }
        if let Some(unmatched) = conversions.get(values.len()) {
            self.warn(Warning::Format, site, format!("format '{}' has no matching argument", unmatched.text));
        } else if let Some(&extra) = values.get(conversions.len()) {
            self.warn(
                Warning::FormatExtraArgs,
                self.body[extra].site,
                "data argument not used by format string",
            );
        }
    }

    fn literal_text(&self, value: ExprId) -> Option<String> {
        let ExprKind::AddressOf(array) = self.body[self.unconverted(value)].kind else { return None };
        let ExprKind::Literal(literal) = self.body[array].kind else { return None };
        Some(String::from_utf8_lossy(literal.bytes.split(|&byte| byte == 0).next()?).into_owned())
    }

    fn fits(&self, given: Ty, wanted: Wanted) -> bool {
        let is_like = |ty: Ty, wanted: Arithmetic| {
            let Some(given) = self.cx.integer(ty).or(ty.as_number()) else { return false };
            match given.is_float() || wanted.is_float() {
                // Without `double`, OpenCL C passes a `float`.
                true => {
                    given == wanted || (self.cx.dialect.is_opencl() && given.is_float() && wanted.is_float())
                }
                false if given.size() == 8 => to_unsigned(given) == to_unsigned(wanted),
                false => given.size() == wanted.size(),
            }
        };
        match wanted {
            Wanted::Number(number) => is_like(given, number),
            Wanted::PointerTo(number) => {
                given.pointee().is_some_and(|to| to.is_void() || is_like(to, number))
            }
            Wanted::AnyPointer => given.is_pointer() || *given.kind() == TyKind::Nullptr,
        }
    }
}
