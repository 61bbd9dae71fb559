//! The specifiers that open a declaration or a type name. Which combine is for lowering to check.

use super::ambiguity::names_type;
use super::names::{Angles, PathInfo};
use super::{Context, Place};
use crate::SyntaxKind::{self, *};
use crate::T;
use crate::parser::Parser;
use crate::scopes::Owner;

/// What the rest of a declaration needs to know of its specifiers.
#[derive(Clone, Copy, Default)]
pub(super) struct SpecifierInfo {
    pub is_typedef: bool,
    pub is_friend: bool,
    pub has_type: bool,
    /// Whether the type is given by keywords alone, and so holds no parameter pack.
    pub is_basic: bool,
    /// A constructor, a destructor, a conversion function or a deduction guide follows.
    needs_no_type: bool,
    pub path: Option<PathInfo>,
    /// The class or enum that they define, with its key.
    pub definition: Option<(SyntaxKind, Owner)>,
}

impl Parser<'_> {
    pub(super) fn specifiers(&mut self, context: Context) -> SpecifierInfo {
        let (start, first) = (self.start(), self.pos);
        let mut info = SpecifierInfo::default();
        while self.specifier(context, &mut info) {}
        let is_empty = self.pos == first;
        // C has an implicit `int`, which needs another specifier except in a function at file scope.
        let is_int =
            !self.is_cxx() && (!is_empty || (context.place == Place::File && self.at(IdentifierToken)));
        if !info.has_type && !info.needs_no_type && !is_int {
            self.missing(match context.place {
                Place::TypeName => "expected a type",
                Place::Parameter if is_empty => "expected parameter declarator",
                Place::TemplateParameter if is_empty => "expected template parameter",
                Place::Member { .. } if !self.at_path() => {
                    "expected member name or ';' after declaration specifiers"
                }
                _ if self.at_path() => "a type specifier is required for all declarations",
                _ if self.is_cxx() => "expected unqualified-id",
                _ => "expected identifier or '('",
            });
        }
        self.finish(start, Specifiers);
        info
    }

    fn specifier(&mut self, context: Context, info: &mut SpecifierInfo) -> bool {
        match self.current {
            // The `;` after a class is missing.
            T![struct] | T![class] | T![union] | T![enum] if info.definition.is_some() => return false,
            kind if kind.is_type_keyword() && info.definition.is_some() => return false,
            kind if kind.is_type_keyword() => {
                (info.has_type, info.is_basic) = (true, true);
                self.bump();
            }
            T![struct] | T![class] | T![union] | T![enum] => {
                let key = self.current;
                let defined = self.nested(|p| {
                    if key == T![enum] {
                        p.enum_specifier(context)
                    } else {
                        p.class_specifier(context, info.is_friend)
                    }
                });
                (info.has_type, info.definition) = (true, defined.map(|owner| (key, owner)));
            }
            T![typeof] | T![__underlying_type] | T![_Atomic]
                if !self.at(T![_Atomic]) || self.nth(1) == T!['('] =>
            {
                info.has_type = true;
                self.type_operator();
            }
            T![auto] | T![__auto_type] => {
                info.has_type |= self.is_cxx() || self.at(T![__auto_type]);
                self.bump();
            }
            T![_Complex] => {
                // Alone, it means `_Complex double`.
                info.needs_no_type = true;
                self.bump();
            }
            T![pipe] | T![__extension__] => self.bump(),
            kind if kind.is_qualifier() => self.bump(),
            kind if kind.is_storage() && context.place != Place::TypeName => {
                info.is_typedef |= kind == T![typedef];
                info.is_friend |= kind == T![friend];
                self.bump();
            }
            T![~] | T![operator] if !info.has_type => {
                info.needs_no_type = context.place != Place::TypeName;
                return false;
            }
            _ if !info.has_type && self.at_path() => return self.named_type(context, info),
            _ => return self.attribute(),
        }
        true
    }

    /// `typeof(...)`, `_Atomic(...)` or `__underlying_type(...)`.
    pub(super) fn type_operator(&mut self) {
        let takes_expression = self.at(T![typeof]);
        self.node(TypeOperator, |p| {
            p.bump();
            p.parenthesized(|p| {
                if !takes_expression {
                    p.type_name();
                } else if !p.type_before(|next| next == T![')']) {
                    p.expression();
                }
            });
        });
    }

    /// Takes the path here for the type, unless it is the declarator's.
    fn named_type(&mut self, context: Context, info: &mut SpecifierInfo) -> bool {
        let snapshot = self.snapshot();
        let path = self.path(Angles::Always);
        let is_declaration = matches!(context.place, Place::File | Place::Block | Place::Member { .. });
        let is_special = is_declaration && self.is_cxx() && self.is_special_function(&path, context);
        let is_type = match self.current {
            _ if is_special => false,
            // Any other name is the declarator of an implicit `int`, or lacks its type.
            T!['('] | T![;] | T![=] | T![,] | T!['['] | T![:] if is_declaration => {
                (info.is_friend && self.at(T![;]))
                    || path.qualifier.is_some()
                    || names_type(self.classify(&path))
            }
            _ => true,
        };
        if is_type {
            (info.has_type, info.path) = (true, Some(path));
        } else {
            info.needs_no_type |= is_special;
            self.rewind(snapshot);
        }
        is_type
    }

    /// Whether the path just parsed names a function that is declared without a type.
    fn is_special_function(&mut self, path: &PathInfo, context: Context) -> bool {
        if path.is_marked_type {
            return false;
        }
        if path.name.is_none() {
            return true;
        }
        let is_called = self.at_attribute() && path.repeats_qualifier
            || self.at(T!['(']) && !matches!(self.nth(1), T![*] | T![&] | T![&&] | T![^]);
        if !is_called || path.qualifier.is_some() {
            return is_called && path.repeats_qualifier;
        }
        match context.place {
            Place::Member { name, .. } if name == path.name => !self.at_member_pointer_in_parens(),
            _ => !path.has_args && self.kind_at(self.after_brackets(self.pos)) == T![->],
        }
    }
}
