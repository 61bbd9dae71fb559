//! The x86-64-v3 instructions that lanes use, as Intel's manual encodes them.

/// What an instruction does with an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Read,
    Write,
    Update,
}

#[derive(Clone, Copy)]
pub struct Opcode {
    pub is_vex: bool,
    /// None, `66`, `F3` or `F2`, numbered as in a VEX prefix.
    pub prefix: u8,
    /// None, `0F`, `0F 38` or `0F 3A`.
    pub map: u8,
    pub byte: u8,
    /// The W bit.
    pub is_wide: bool,
    /// The L bit: 256 bits.
    pub is_long: bool,
    /// What ModRM's `reg` field holds if no register is in it.
    pub digit: u8,
    /// Of the operands in `reg`, `vvvv` and `r/m`.
    pub roles: [Role; 3],
    /// Whether `r/m` cannot be memory.
    pub needs_register: bool,
    pub immediate_bytes: u8,
}

const fn legacy(prefix: u8, map: u8, byte: u8) -> Opcode {
    Opcode {
        is_vex: false,
        prefix,
        map,
        byte,
        is_wide: false,
        is_long: false,
        digit: 0,
        roles: [Role::Write, Role::Read, Role::Read],
        needs_register: false,
        immediate_bytes: 0,
    }
}

const fn plain(byte: u8) -> Opcode {
    legacy(0, 0, byte)
}

const fn vex(prefix: u8, map: u8, byte: u8) -> Opcode {
    Opcode { is_vex: true, is_long: true, ..legacy(prefix, map, byte) }
}

const fn ps(byte: u8) -> Opcode {
    vex(0, 1, byte)
}

const fn p0f(byte: u8) -> Opcode {
    vex(1, 1, byte)
}

const fn p38(byte: u8) -> Opcode {
    vex(1, 2, byte)
}

const fn p3a(byte: u8) -> Opcode {
    vex(1, 3, byte).immediate(1)
}

/// A shift of vector lanes by a constant.
const fn shift(byte: u8, digit: u8) -> Opcode {
    Opcode { digit, needs_register: true, ..p0f(byte).immediate(1).role(1, Role::Write) }
}

impl Opcode {
    /// The form for 64-bit integers.
    pub const fn wide(self, is_wide: bool) -> Self {
        Self { is_wide, ..self }
    }

    /// The `pd` form of a `ps` instruction.
    pub const fn double(self, is_double: bool) -> Self {
        Self { prefix: if is_double { 1 } else { self.prefix }, ..self }
    }

    /// The form for 128 bits.
    pub const fn short(self) -> Self {
        Self { is_long: false, ..self }
    }

    const fn immediate(self, immediate_bytes: u8) -> Self {
        Self { immediate_bytes, ..self }
    }

    const fn role(mut self, operand: usize, role: Role) -> Self {
        self.roles[operand] = role;
        self
    }

    const fn updates(self) -> Self {
        self.role(0, Role::Update)
    }

    const fn tests(self) -> Self {
        self.role(0, Role::Read)
    }

    const fn stores(self) -> Self {
        self.tests().role(2, Role::Write)
    }

    /// The form of `add`, `or`, `and`, `sub`, `xor` or `cmp` with a constant.
    pub const fn with_constant(self) -> Self {
        Self { byte: 0x81, digit: self.byte >> 3, ..self.immediate(4).role(2, self.roles[0]) }
    }

    /// One of a group of instructions that change their only operand.
    const fn in_group(self, digit: u8) -> Self {
        Self { digit, ..self.role(2, Role::Update) }
    }
}

pub const OR: Opcode = plain(0x0b).updates();
pub const AND: Opcode = plain(0x23).updates();
pub const SUB: Opcode = plain(0x2b).updates();
pub const XOR: Opcode = plain(0x33).updates();
pub const CMP: Opcode = plain(0x3b).tests();
pub const TEST: Opcode = plain(0x85).tests();
pub const IMUL: Opcode = legacy(0, 1, 0xaf).updates();
pub const IMUL_CONSTANT: Opcode = plain(0x69).immediate(4);
pub const LEA: Opcode = plain(0x8d);
pub const MOV: Opcode = plain(0x8b);
pub const MOV_CONSTANT: Opcode = plain(0xc7).immediate(4);
pub const SHL: Opcode = plain(0xc1).immediate(1).in_group(4);
pub const SHR: Opcode = plain(0xc1).immediate(1).in_group(5);
pub const SAR: Opcode = plain(0xc1).immediate(1).in_group(7);
pub const DIV: Opcode = plain(0xf7).in_group(6);
pub const IDIV: Opcode = plain(0xf7).in_group(7);
pub const SHLX: Opcode = vex(1, 2, 0xf7).short();
pub const SARX: Opcode = vex(2, 2, 0xf7).short();
pub const SHRX: Opcode = vex(3, 2, 0xf7).short();
pub const BLSR: Opcode = Opcode { digit: 1, ..vex(0, 2, 0xf3).short().role(1, Role::Write) };
pub const POPCNT: Opcode = legacy(2, 1, 0xb8);
pub const TZCNT: Opcode = legacy(2, 1, 0xbc);
pub const LZCNT: Opcode = legacy(2, 1, 0xbd);
pub const MFENCE: Opcode = Opcode { digit: 6, ..legacy(0, 1, 0xae) };

/// These are indexed by the logarithm of a size in bytes.
pub const ZERO_EXTEND: [Opcode; 4] = [legacy(0, 1, 0xb6), legacy(0, 1, 0xb7), MOV, MOV.wide(true)];
pub const SIGN_EXTEND: [Opcode; 4] =
    [legacy(0, 1, 0xbe).wide(true), legacy(0, 1, 0xbf).wide(true), plain(0x63).wide(true), MOV.wide(true)];
pub const STORE: [Opcode; 4] = [
    plain(0x88).stores(),
    legacy(1, 0, 0x89).stores(),
    plain(0x89).stores(),
    plain(0x89).stores().wide(true),
];
pub const VPINSR: [Opcode; 4] =
    [p3a(0x20).short(), p0f(0xc4).immediate(1).short(), p3a(0x22).short(), p3a(0x22).short().wide(true)];
pub const VPEXTR: [Opcode; 4] = [
    p3a(0x14).short().stores(),
    p3a(0x15).short().stores(),
    p3a(0x16).short().stores(),
    p3a(0x16).short().stores().wide(true),
];
pub const VPMOVZX_TO_DWORDS: [Opcode; 2] = [p38(0x31), p38(0x33)];

/// A condition on the flags, by its number in `jcc`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Condition(pub u8);

impl Condition {
    pub const BELOW: Self = Self(2);
    pub const EQUAL: Self = Self(4);
    pub const BELOW_OR_EQUAL: Self = Self(6);
    pub const LESS: Self = Self(12);
    pub const LESS_OR_EQUAL: Self = Self(14);

    pub const fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub const fn cmov(self) -> Opcode {
        legacy(0, 1, 0x40 + self.0).updates().wide(true)
    }
}

/// These two have a 64-bit form.
pub const VMOVD_FROM_SCALAR: Opcode = p0f(0x6e).short();
pub const VMOVD_TO_SCALAR: Opcode = p0f(0x7e).short().stores();
pub const VMOVUPS: Opcode = ps(0x10);
pub const VMOVUPS_STORE: Opcode = ps(0x11).stores();
pub const VMOVMSKPS: Opcode = Opcode { needs_register: true, ..ps(0x50) };
pub const VTESTPS: Opcode = p38(0x0e).tests();
pub const VPTEST: Opcode = p38(0x17).tests();
/// These are indexed by whether a lane has 64 bits.
pub const VBROADCAST: [Opcode; 2] = [p38(0x58), p38(0x59)];
pub const VMASKMOV: [Opcode; 2] = [p38(0x2c), p38(0x2d)];
pub const VMASKMOV_STORE: [Opcode; 2] = [p38(0x2e).stores(), p38(0x2f).stores()];
pub const VBLENDV: [Opcode; 2] = [p3a(0x4a), p3a(0x4b)];
pub const VROUND: [Opcode; 2] = [p3a(0x08), p3a(0x09)];
pub const VPADD: [Opcode; 2] = [p0f(0xfe), p0f(0xd4)];
pub const VPSUB: [Opcode; 2] = [p0f(0xfa), p0f(0xfb)];
pub const VPCMPEQ: [Opcode; 2] = [p0f(0x76), p38(0x29)];
pub const VPCMPGT: [Opcode; 2] = [p0f(0x66), p38(0x37)];
pub const VPSLL: [Opcode; 2] = [shift(0x72, 6), shift(0x73, 6)];
pub const VPSRL: [Opcode; 2] = [shift(0x72, 2), shift(0x73, 2)];

/// These have a form for 64-bit lanes.
pub const VGATHER_BY_DWORDS: Opcode = p38(0x92).updates().role(1, Role::Update);
pub const VGATHER_BY_QWORDS: Opcode = p38(0x93).updates().role(1, Role::Update);
pub const VPSLLV: Opcode = p38(0x47);
pub const VPSRLV: Opcode = p38(0x45);
pub const VFMADD231: Opcode = p38(0xb8).updates();

pub const VPSRAD: Opcode = shift(0x72, 4);
pub const VPSRAVD: Opcode = p38(0x46);
pub const VPAND: Opcode = p0f(0xdb);
pub const VPANDN: Opcode = p0f(0xdf);
pub const VPOR: Opcode = p0f(0xeb);
pub const VPXOR: Opcode = p0f(0xef);
pub const VPMULLD: Opcode = p38(0x40);
pub const VPMULUDQ: Opcode = p0f(0xf4);
pub const VPMULDQ: Opcode = p38(0x28);
pub const VPSHUFB: Opcode = p38(0x00);
pub const VPSADBW: Opcode = p0f(0xf6);
pub const VPMOVSXDQ: Opcode = p38(0x25);
pub const VPMOVZXDQ: Opcode = p38(0x35);
pub const VPACKUSDW: Opcode = p38(0x2b);
pub const VPACKUSWB: Opcode = p0f(0x67);
pub const VPBLENDD: Opcode = p3a(0x02);
pub const VPERMQ: Opcode = p3a(0x00).wide(true);
pub const VSHUFPS: Opcode = ps(0xc6).immediate(1);
pub const VUNPCKPS: [Opcode; 2] = [ps(0x14), ps(0x15)];
pub const VPERM2I128: Opcode = p3a(0x46);
pub const VINSERTI128: Opcode = p3a(0x38);
pub const VEXTRACTI128: Opcode = p3a(0x39).stores();

/// These have a `pd` form.
pub const VSQRTPS: Opcode = ps(0x51);
pub const VANDPS: Opcode = ps(0x54);
pub const VORPS: Opcode = ps(0x56);
pub const VXORPS: Opcode = ps(0x57);
pub const VADDPS: Opcode = ps(0x58);
pub const VMULPS: Opcode = ps(0x59);
pub const VSUBPS: Opcode = ps(0x5c);
pub const VMINPS: Opcode = ps(0x5d);
pub const VDIVPS: Opcode = ps(0x5e);
pub const VMAXPS: Opcode = ps(0x5f);
pub const VCMPPS: Opcode = ps(0xc2).immediate(1);

pub const VCVTPS2PD: Opcode = ps(0x5a);
pub const VCVTPD2PS: Opcode = p0f(0x5a);
pub const VCVTDQ2PS: Opcode = ps(0x5b);
pub const VCVTTPS2DQ: Opcode = vex(2, 1, 0x5b);
pub const VCVTDQ2PD: Opcode = vex(2, 1, 0xe6);
pub const VCVTTPD2DQ: Opcode = p0f(0xe6);
pub const VCVTPH2PS: Opcode = p38(0x13);
pub const VCVTPS2PH: Opcode = p3a(0x1d).stores();

/// The predicates of `vcmpps`.
pub mod compare {
    pub const EQUAL: u8 = 0;
    pub const LESS: u8 = 1;
    pub const LESS_OR_EQUAL: u8 = 2;
    pub const UNORDERED: u8 = 3;
    pub const NOT_EQUAL: u8 = 4;
    pub const ORDERED: u8 = 7;
}
