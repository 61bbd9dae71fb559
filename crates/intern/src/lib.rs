//! Process-wide interning of names and values.
//!
//! Interned data is never freed, so a handle is `Copy` and needs no database to be read. Handles
//! depend on the order in which threads made them: they have no `Ord`, and must never decide the
//! order of any output.

mod symbol;
mod table;

pub use symbol::Symbol;
pub use table::Table;

/// The [`Symbol`] for a string literal, interned once for each place of use.
#[macro_export]
macro_rules! sym {
    ($text:literal) => {{
        static SYMBOL: ::std::sync::OnceLock<$crate::Symbol> = ::std::sync::OnceLock::new();
        *SYMBOL.get_or_init(|| $crate::Symbol::new($text))
    }};
}

/// Declares a `Copy` handle that dereferences to its data, and compares and hashes by address.
#[macro_export]
macro_rules! interned {
    ($(#[$meta:meta])* $vis:vis struct $handle:ident($data:ty);) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        $vis struct $handle(&'static $data);

        impl $handle {
            pub fn intern(data: $data) -> Self {
                static TABLE: $crate::Table<$data> = $crate::Table::new();
                Self(TABLE.intern(data))
            }

            pub fn data(self) -> &'static $data {
                self.0
            }
        }

        impl ::std::ops::Deref for $handle {
            type Target = $data;

            fn deref(&self) -> &$data {
                self.0
            }
        }

        impl PartialEq for $handle {
            fn eq(&self, other: &Self) -> bool {
                ::std::ptr::eq(self.0, other.0)
            }
        }

        impl Eq for $handle {}

        impl ::std::hash::Hash for $handle {
            fn hash<H: ::std::hash::Hasher>(&self, state: &mut H) {
                ::std::ptr::hash(self.0, state)
            }
        }

        impl ::std::fmt::Debug for $handle {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}
