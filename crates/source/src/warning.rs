//! The warnings by name, and which of them the `-W` flags and the pragmas ask for.

use crate::Severity;

macro_rules! warnings {
    ($($warning:ident: $names:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Warning { $($warning,)* }

        /// In the order of [`Warning`]: its name, and then its other names and its groups.
        const NAMES: &[&str] = &[$($names,)*];
    };
}

/// The group of those that need no flag.
const DEFAULT: &str = "(default)";
/// The group of those that are errors until a flag names them, even under `-w`.
const DEFAULT_ERROR: &str = "(error)";

// One is in the default group, or in `all`, if both clang and GCC have it there.
warnings! {
    ArrayBounds: "array-bounds all most",
    Attributes: "attributes ignored-attributes (default)",
    ConstantNarrowing: "narrowing c++11-narrowing (default) (error)",
    DanglingElse: "dangling-else parentheses all",
    DeleteIncomplete: "delete-incomplete (default)",
    Deprecated: "deprecated-declarations deprecated (default)",
    Directive: "cpp #warnings (default)",
    DiscardedQualifiers: "discarded-qualifiers incompatible-pointer-types-discards-qualifiers (default)",
    DivisionByZero: "division-by-zero div-by-zero (default)",
    DuplicateSpecifier: "duplicate-decl-specifier (default)",
    ExcessInitializers: "excess-initializers (default)",
    Format: "format all most",
    FormatExtraArgs: "format-extra-args format all most",
    ImplicitFunction: "implicit-function-declaration implicit (default)",
    IncompatiblePointers: "incompatible-pointer-types (default)",
    IntConversion: "int-conversion (default)",
    MacroRedefined: "macro-redefined builtin-macro-redefined (default)",
    Narrowing: "narrowing c++11-narrowing (default)",
    NonTrivialVarargs: "non-pod-varargs (default)",
    Parentheses: "parentheses logical-op-parentheses bitwise-op-parentheses shift-op-parentheses all",
    Pragmas: "pragmas ignored-pragmas (default)",
    Reorder: "reorder reorder-ctor all most",
    ReturnStackAddress: "return-stack-address return-local-addr (default)",
    ReturnType: "return-type (default)",
    Sampler: "spir-compat (default)",
    SharedConstructor: "shared-constructor (default)",
    ShiftCountNegative: "shift-count-negative (default)",
    ShiftCountOverflow: "shift-count-overflow (default)",
    SignCompare: "sign-compare extra",
    Switch: "switch all most",
    Uninitialized: "uninitialized all most",
    UnusedButSet: "unused-but-set-variable unused all most",
    UnusedFunction: "unused-function unused all most",
    UnusedLabel: "unused-label unused all most",
    UnusedParameter: "unused-parameter extra",
    UnusedResult: "unused-result (default)",
    UnusedValue: "unused-value unused all most",
    UnusedVariable: "unused-variable unused all most",
}

impl Warning {
    pub fn name(self) -> &'static str {
        NAMES[self as usize].split(' ').next().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WarningSet(u64);

impl WarningSet {
    /// Empty for a name that only other compilers know.
    fn named(name: &str) -> Self {
        let is_named = |names: &&str| name == "everything" || names.split(' ').any(|known| known == name);
        Self(NAMES.iter().rev().fold(0, |set, names| set << 1 | u64::from(is_named(names))))
    }

    pub fn contains(self, warning: Warning) -> bool {
        self.0 >> warning as u32 & 1 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn set(&mut self, members: Self, is_in: bool) {
        self.0 = if is_in { self.0 | members.0 } else { self.0 & !members.0 };
    }
}

/// What becomes of each warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Warnings {
    on: WarningSet,
    /// Turned off by name, which a later `-Wall` leaves alone.
    off: WarningSet,
    errors: WarningSet,
    /// Warnings even under `-Werror`.
    spared: WarningSet,
    are_errors: bool,
    /// `-w`.
    pub are_hidden: bool,
}

impl Default for Warnings {
    fn default() -> Self {
        let ([off, spared], errors) = (Default::default(), WarningSet::named(DEFAULT_ERROR));
        Self { on: WarningSet::named(DEFAULT), off, errors, spared, are_errors: false, are_hidden: false }
    }
}

impl Warnings {
    /// Takes what follows `-W`.
    pub fn apply_flag(&mut self, flag: &str) {
        let (flag, is_on) = flag.strip_prefix("no-").map_or((flag, true), |flag| (flag, false));
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("error", "") => self.are_errors = is_on,
            ("error", name) if is_on => self.set(name, Some(Severity::Error)),
            ("error", name) => self.set_severity(WarningSet::named(name), Severity::Warning),
            ("all" | "extra", _) if is_on => self.on.0 |= WarningSet::named(flag).0 & !self.off.0,
            // GCC has levels, as in `-Wformat=2`.
            (name, level) => self.turn(WarningSet::named(name), is_on && level != "0"),
        }
    }

    /// As a pragma does. `None` ignores the warnings of that name.
    pub fn set(&mut self, name: &str, severity: Option<Severity>) {
        let named = WarningSet::named(name);
        self.turn(named, severity.is_some());
        severity.into_iter().for_each(|severity| self.set_severity(named, severity));
    }

    fn turn(&mut self, named: WarningSet, is_on: bool) {
        self.on.set(named, is_on);
        self.off.set(named, !is_on);
    }

    fn set_severity(&mut self, named: WarningSet, severity: Severity) {
        self.errors.set(named, severity == Severity::Error);
        self.spared.set(named, severity == Severity::Warning);
    }

    pub fn shown(self) -> WarningSet {
        if !self.are_hidden {
            return self.on;
        }
        WarningSet(self.on.0 & self.errors.0 & WarningSet::named(DEFAULT_ERROR).0)
    }

    /// How a warning is reported, if at all. The message gains its flag.
    pub fn judge(self, warning: Warning, message: &str) -> Option<(Severity, String)> {
        let is_error = self.errors.contains(warning) || (self.are_errors && !self.spared.contains(warning));
        let (severity, flag) =
            if is_error { (Severity::Error, "-Werror=") } else { (Severity::Warning, "-W") };
        self.shown().contains(warning).then(|| (severity, format!("{message} [{flag}{}]", warning.name())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn severity(flags: &str, warning: Warning) -> Option<Severity> {
        let mut warnings = Warnings::default();
        flags.split_whitespace().for_each(|flag| warnings.apply_flag(flag));
        warnings.judge(warning, "").map(|(severity, _)| severity)
    }

    #[test]
    fn a_name_outranks_all_and_error_in_either_order() {
        let (warning, error) = (Some(Severity::Warning), Some(Severity::Error));
        for (flags, expected) in [
            ("", None),
            ("extra error unknown", None),
            ("all", warning),
            ("unused", warning),
            ("no-unused-variable all", None),
            ("all no-unused", None),
            ("error=unused-variable", error),
            ("no-error=unused-variable", None),
            ("all no-error=unused-variable error", warning),
            ("all error no-error", warning),
        ] {
            assert_eq!(severity(flags, Warning::UnusedVariable), expected, "{flags}");
        }
        assert_eq!(severity("error", Warning::ReturnType), error);
        assert_eq!(severity("all format=0", Warning::Format), None);
    }
}
