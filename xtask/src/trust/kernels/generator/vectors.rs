//! Vectors of OpenCL C. Each statement has a second form that goes lane by lane, for the other languages.

use super::Generator;
use super::expressions::{bits, is_float};

/// With the same operation on the lanes `a[i]` and `b[i]`. `$` is the vector's type, and `#` the bits of a lane.
const FOR_ALL: [(&str, &str); 6] = [
    ("a < b ? b : a", "a[i] < b[i] ? b[i] : a[i]"),
    ("select(a, b, a != b.s1)", "a[i] != b[1] ? b[i] : a[i]"),
    ("a.s0 > b.s1 ? a : ($)(b.s0)", "a[0] > b[1] ? a[i] : b[0]"),
    ("(a.s1 = b.s0, a)", "i == 1 ? b[0] : a[i]"),
    ("($)(a.odd, b.even)", "i < WIDTH / 2 ? a[2 * i + 1] : b[2 * i - WIDTH]"),
    ("(a.hi = b.lo, a)", "i < WIDTH / 2 ? a[i] : b[i - WIDTH / 2]"),
];
const FOR_INTEGERS: [(&str, &str); 6] = [
    ("a >> b", "a[i] >> (b[i] & # - 1)"),
    ("a ^ ~b", "a[i] ^ ~b[i]"),
    ("min(a, b)", "min(a[i], b[i])"),
    ("(a >> ($)1) - (b >> ($)1)", "(a[i] >> 1) - (b[i] >> 1)"),
    ("a % (b & ($)60 | ($)2)", "a[i] % (b[i] & 60 | 2)"),
    ("hadd(a, b)", "(a[i] >> 1) + (b[i] >> 1) + (a[i] & b[i] & 1)"),
];
const FOR_FLOATS: [(&str, &str); 3] =
    [("a * b - a", "a[i] * b[i] - a[i]"), ("-a + b.s0", "-a[i] + b[0]"), ("floor(a)", "floor(a[i])")];

impl Generator {
    pub(super) fn with_vectors(&mut self) -> String {
        let (ty, width) = (self.any_type(), self.random.pick(&[2, 4, 4, 8]));
        let own: &[_] = if is_float(ty) { &FOR_FLOATS } else { &FOR_INTEGERS };
        let (whole, by_lane) = self.random.pick(&[own, &FOR_ALL].concat());
        let vector = format!("{ty}_{width}");
        let (whole, by_lane) = (whole.replace('$', &vector), by_lane.replace('#', &bits(ty).to_string()));
        let (from, to, last) = (self.own_array(ty), self.own_array(ty), width - 1);
        let (table, first) = (format!("in->table_{ty} + {} / 2", self.index(true)), self.value(ty, 1, true));
        format!(
            "{{\n#ifdef __OPENCL_C_VERSION__\n\
             {vector} a = vload{width}(0, {from}), b = vload{width}(0, {table}); b.s0 = {first};\n\
             {vector} c = {whole}; vstore{width}(c, 0, {to}); v_{ty} = c.s{last};\n#else\n\
             enum {{ WIDTH = {width} }}; {ty} a[WIDTH], b[WIDTH], *to = {to};\n\
             for (int i = 0; i < WIDTH; i++) a[i] = {from}[i], b[i] = ({table})[i];\nb[0] = {first};\n\
             for (int i = 0; i < WIDTH; i++) v_{ty} = to[i] = {by_lane};\n#endif\n}}"
        )
    }
}
