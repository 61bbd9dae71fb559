//! Expands a row's signature patterns into overloads.
//!
//! A row has patterns such as `T(T, S); void(global T*)`, and each stands once for every `T`.
//!
//! | word | type |
//! | --- | --- |
//! | `T`, `S` | the generic type, and its element |
//! | `I`, `U` | signed and unsigned integers in the shape of `T` |
//! | `W` | integers twice as wide as those of `T` |
//! | `R` | a truth value: `int` for a scalar, `I` for a vector |
//! | `D` | the type that the function's name gives |
//! | `int`, `intN` | that type alone, and in as many lanes as `T` |
//! | `M`, `V` | any shuffle mask for `T`; `S` in the lanes of that mask |
//! | `A`, `F` | any promoted integer; any operand of a floating-point comparison |
//! | `P` | the type of the first parameter, without `const` |
//! | `atomic` | the atomic type of `T` |
//! | `event`, `pipe.read_only` | an opaque type, by its name in the IR |
//! | `image`, `sampled`, `readable`, `writable` | any image; those that allow that use |
//! | `planar`, `volume`, `layered` | the images that have a height; a depth; layers |
//! | `intC`, `floatC`, `dimensions`, `texel` | of the first parameter, an image: coordinates, sizes, a pixel of `T` |
//! | `X*` | a pointer into the named space, or else into any that it can reach |

use kernc_intern::Symbol;
use kernc_ir::{AccessMode, Extent, Opaque, Scalar, Type};
use kernc_source::{Dialect, Side};
use smallvec::{SmallVec, smallvec};

use crate::Arithmetic::{self, *};
use crate::name::{ELEMENTS, Found, take};
use crate::{AddressSpace, Builtin, BuiltinType, ValueType};

type Choices<T> = SmallVec<[T; 6]>;

const PROMOTED: &[Arithmetic] = &[Int, UInt, Long, ULong, LongLong, ULongLong];

pub(crate) fn expand(name: Symbol, found: Found, dialect: Dialect, overloads: &mut Vec<Builtin>) {
    let (types, variant) = (&found.row().types, found.variant);
    let elements = if variant.element.is_some() { variant.element.as_slice() } else { types.elements };
    let all_lanes = if variant.lanes.is_some() { variant.lanes.as_slice() } else { types.lanes };
    let size = |(element, lanes)| ValueType::Number(element, lanes).ir().size();
    let patterns: Choices<Pattern> = found.row().signatures.split("; ").map(Pattern::parse).collect();
    for &element in elements {
        for &lanes in all_lanes {
            // A suffix that names a type and leaves the lanes open asks for a type of that size.
            if variant.lanes.is_none()
                && variant.destination.is_some_and(|to| size(to) != size((element, lanes)))
            {
                continue;
            }
            let instance = Instance { name, found, dialect, element, lanes, first: overloads.len() };
            for pattern in &patterns {
                instance.add(pattern, &mut SmallVec::new(), overloads);
            }
        }
    }
}

struct Pattern {
    result: &'static str,
    params: Choices<&'static str>,
    variadic: bool,
}

impl Pattern {
    fn parse(text: &'static str) -> Self {
        let mut words = text.split(['(', ',', ')']).map(str::trim).filter(|word| !word.is_empty());
        let result = words.next().expect("a pattern starts with its result");
        Self {
            result,
            params: words.filter(|&word| word != "...").collect(),
            variadic: text.ends_with("...)"),
        }
    }
}

/// A row, for one `T`.
struct Instance {
    name: Symbol,
    found: Found,
    dialect: Dialect,
    element: Arithmetic,
    lanes: u8,
    /// Where its overloads start.
    first: usize,
}

impl Instance {
    /// Adds an overload for each choice of the parameters that follow `params`.
    fn add(&self, pattern: &Pattern, params: &mut SmallVec<[BuiltinType; 4]>, overloads: &mut Vec<Builtin>) {
        if let Some(word) = pattern.params.get(params.len()) {
            for ty in self.types(word, params) {
                params.push(ty);
                self.add(pattern, params, overloads);
                params.pop();
            }
            return;
        }
        let has_long_double = params.iter().any(|param| param.ir().scalar == Scalar::F80);
        // For a scalar, `T(T, S)` repeats `T(T, T)`.
        let is_repeated = overloads[self.first..].iter().any(|known| known.params == *params);
        if is_repeated || has_long_double && self.dialect.is_opencl() {
            return;
        }
        overloads.push(Builtin {
            name: self.name,
            params: params.clone(),
            result: self.types(pattern.result, params)[0],
            variadic: pattern.variadic,
            side: self.found.side().or(has_long_double.then_some(Side::Host)),
            found: self.found,
        });
    }

    fn types(&self, word: &str, params: &[BuiltinType]) -> Choices<BuiltinType> {
        use AddressSpace::*;
        if word == "P" {
            let mut first = params[0];
            if let BuiltinType::Pointer { is_const, .. } = &mut first {
                *is_const = false;
            }
            return smallvec![first];
        }
        let Some(mut word) = word.strip_suffix('*') else {
            return self.values(word, params).into_iter().map(BuiltinType::Value).collect();
        };
        let is_const = take(&mut word, &[("const ", ())]).is_some();
        let is_volatile = take(&mut word, &[("volatile ", ())]).is_some();
        let named = take(
            &mut word,
            &[
                ("global ", Global),
                ("local ", Local),
                ("constant ", Constant),
                ("generic ", Generic),
                ("private ", Private),
            ],
        );
        let is_reachable = |&space: &AddressSpace| match (named, space) {
            (Some(named), _) => space == named,
            (None, _) if !self.dialect.is_opencl() => space == Generic,
            (None, Generic) => self.dialect.is_opencl_2(),
            (None, Constant) => is_const && !is_volatile,
            // Only atomics take volatile pointers, and they have no meaning in private memory.
            (None, Private) => !is_volatile,
            (None, Global | Local) => true,
        };
        let to = self.values(word, params)[0];
        let spaces = [Global, Local, Private, Constant, Generic].into_iter().filter(is_reachable);
        spaces.map(|space| BuiltinType::Pointer { to, space, is_const, is_volatile }).collect()
    }

    fn values(&self, word: &str, params: &[BuiltinType]) -> Choices<ValueType> {
        let Self { element, lanes, .. } = *self;
        let size = Type::scalar(element.scalar()).size();
        let scalars = |all: &[Arithmetic]| all.iter().map(|&element| ValueType::Number(element, 1)).collect();
        let shape = || match params[0].innermost() {
            ValueType::Opaque(Opaque::Image(shape, _)) => shape,
            _ => unreachable!("the pattern starts with an image"),
        };
        let (element, lanes) = match word {
            "void" => return smallvec![ValueType::Void],
            "atomic" => return smallvec![ValueType::Atomic(element)],
            "image" | "sampled" | "readable" | "writable" | "planar" | "volume" | "layered" => {
                return self.images(word);
            }
            "intC" => (Int, shape().coordinates().next_power_of_two()),
            "floatC" => (Float, shape().coordinates().next_power_of_two()),
            "texel" => (element, if shape().is_depth { 1 } else { 4 }),
            "dimensions" => (Int, if shape().extent == Extent::Volume { 4 } else { 2 }),
            "A" => return scalars(PROMOTED),
            "F" => return scalars(&[PROMOTED, &[Float, Double, LongDouble]].concat()),
            "M" => {
                return [2, 4, 8, 16]
                    .map(|n| ValueType::Number(integer(size, false), n))
                    .into_iter()
                    .collect();
            }
            "T" => (element, lanes),
            "S" => (element, 1),
            "R" if lanes == 1 => (Int, 1),
            "I" | "R" => (integer(size, true), lanes),
            "U" => (integer(size, false), lanes),
            "W" => (integer(2 * size, element.is_signed()), lanes),
            "V" => (element, params[params.len() - 1].ir().lanes),
            "D" => self.found.variant.destination.expect("the row's suffix names a type"),
            "bool" => (Bool, 1),
            "size_t" => (ULong, 1),
            "long long" => (LongLong, 1),
            "long double" => (LongDouble, 1),
            mut word => match take(&mut word, ELEMENTS) {
                Some(element) => (element, if word == "N" { lanes } else { 1 }),
                None => {
                    return smallvec![ValueType::Opaque(
                        Opaque::named(word).expect("patterns use known words")
                    )];
                }
            },
        };
        smallvec![ValueType::Number(element, lanes)]
    }

    fn images(&self, word: &str) -> Choices<ValueType> {
        use AccessMode::*;
        let fits = |&image: &Opaque| {
            let Opaque::Image(shape, access) = image else { return false };
            let holds_element = !shape.is_depth || self.element == Float;
            (access != ReadWrite || self.dialect.is_opencl_2())
                && match word {
                    "sampled" => holds_element && access == ReadOnly && shape.extent != Extent::Buffer,
                    "readable" => holds_element && access != WriteOnly,
                    "writable" => holds_element && access != ReadOnly,
                    "planar" => matches!(shape.extent, Extent::Plane | Extent::Volume),
                    "volume" => shape.extent == Extent::Volume,
                    "layered" => shape.is_array,
                    _ => true,
                }
        };
        Opaque::all().filter(fits).map(ValueType::Opaque).collect()
    }
}

fn integer(size: u32, signed: bool) -> Arithmetic {
    let choices = if signed { [Char, Short, Int, Long] } else { [UChar, UShort, UInt, ULong] };
    choices[size.ilog2() as usize]
}
