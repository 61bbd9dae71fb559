//! The table of builtins. A row gives stems, the types that `T` stands for, signature patterns
//! (see `signature`) and the function that emits a call.

use kernc_ir::Value;
use kernc_source::{Dialect, Side};

use crate::Arithmetic::{self, *};
use crate::emit::{
    Call, atomic, classify, control, convert, enqueue, group, image, integer, math, memory, pipe, ptx,
    vector, warp, work_item,
};
use crate::name::Suffix::{self, Conversion, Lanes, LanesAndRounding, Length, Precision, Reinterpretation};

pub(crate) struct Table {
    pub prefix: &'static str,
    pub is_in: fn(Dialect) -> bool,
    pub side: Option<Side>,
    pub rows: &'static [Row],
}

pub(crate) struct Row {
    pub stems: &'static str,
    pub suffix: Suffix,
    pub types: Types,
    pub signatures: &'static str,
    pub side: Option<Side>,
    /// Whether the C library has it too, without the prefix.
    pub is_in_library: bool,
    pub emit: Emit,
}

type Emit = fn(&mut Call<'_, '_>) -> Option<Value>;

/// Each of the elements, in each number of lanes.
pub(crate) struct Types {
    pub elements: &'static [Arithmetic],
    pub lanes: &'static [u8],
}

const fn row(stems: &'static str, types: Types, signatures: &'static str, emit: Emit) -> Row {
    Row { stems, suffix: Suffix::None, types, signatures, side: None, is_in_library: false, emit }
}

/// A function of libm, at each precision.
const fn libm(stems: &'static str, signatures: &'static str, emit: Emit) -> Row {
    row(stems, C_FLOATS, signatures, emit).then(Precision).in_library()
}

/// A function that only the host's C library has.
const fn libc(stems: &'static str, signatures: &'static str) -> Row {
    row(stems, PLAIN, signatures, control::library).on_host().in_library()
}

impl Row {
    const fn then(self, suffix: Suffix) -> Self {
        Self { suffix, ..self }
    }

    const fn in_library(self) -> Self {
        Self { is_in_library: true, ..self }
    }

    const fn on_host(self) -> Self {
        Self { side: Some(Side::Host), ..self }
    }
}

const fn scalars(elements: &'static [Arithmetic]) -> Types {
    Types { elements, lanes: &[1] }
}

const fn gentype(elements: &'static [Arithmetic]) -> Types {
    Types { elements, lanes: &[1, 2, 3, 4, 8, 16] }
}

impl Types {
    const fn lanes(self, lanes: &'static [u8]) -> Self {
        Self { lanes, ..self }
    }
}

/// For signatures without `T`.
const PLAIN: Types = scalars(&[Int]);
const FLOATS: Types = gentype(&[Half, Float, Double]);
const INTEGERS: Types = gentype(&[Char, UChar, Short, UShort, Int, UInt, Long, ULong]);
const NUMBERS: Types = gentype(&[Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]);
const VECTORS: Types = NUMBERS.lanes(&[2, 3, 4, 8, 16]);
const SHUFFLED: Types = NUMBERS.lanes(&[2, 4, 8, 16]);
const POINTS: Types = FLOATS.lanes(&[1, 2, 3, 4]);
const FAST_POINTS: Types = gentype(&[Float]).lanes(&[1, 2, 3, 4]);
const ATOMIC: Types = scalars(&[Int, UInt, Long, ULong]);
const ATOMIC_OR_FLOAT: Types = scalars(&[Int, UInt, Long, ULong, Float, Double]);
const COLLECTIVE: Types = scalars(&[Int, UInt, Long, ULong, Half, Float, Double]);
const C_FLOATS: Types = scalars(&[Float, Double, LongDouble]);
const CUDA_FLOATS: Types = scalars(&[Float, Double]);
const C_SIGNED: Types = scalars(&[Int, Long, LongLong]);
const C_UNSIGNED: Types = scalars(&[UInt, ULong, ULongLong]);
const C_INTEGERS: Types =
    scalars(&[Bool, Char, SChar, UChar, Short, UShort, Int, UInt, Long, ULong, LongLong, ULongLong]);
const C_COUNTERS: Types = scalars(C_INTEGERS.elements.split_at(1).1);
const WIDE: Types = scalars(&[Int128, UInt128]);
const CUDA_INTEGERS: Types = scalars(&[Int, UInt, LongLong, ULongLong]);

pub(crate) static TABLES: [Table; 11] = [
    Table { prefix: "", is_in: Dialect::is_opencl, side: None, rows: OPENCL },
    Table { prefix: "", is_in: Dialect::is_opencl_2, side: None, rows: OPENCL_2 },
    Table { prefix: "__kernc_", is_in: Dialect::is_opencl_2, side: None, rows: OPENCL_2_CHECKED },
    Table { prefix: "__builtin_", is_in: |_| true, side: None, rows: GNU },
    Table { prefix: "__atomic_", is_in: |_| true, side: None, rows: GNU_ATOMIC },
    Table { prefix: "__kernc_address_of_", is_in: |_| true, side: Some(Side::Host), rows: COMPLEX },
    Table { prefix: "__sync_", is_in: |_| true, side: None, rows: GNU_SYNC },
    Table { prefix: "__kernc_", is_in: Dialect::is_cxx, side: Some(Side::Device), rows: CUDA },
    Table { prefix: "__kernc_math_", is_in: Dialect::is_cuda, side: None, rows: DEVICE_MATH },
    Table {
        prefix: "__kernc_on_",
        is_in: Dialect::is_cxx,
        side: None,
        rows: &[row("ptx", PLAIN, "bool()", ptx::is_target)],
    },
    Table { prefix: "__nvvm_", is_in: Dialect::is_cuda, side: Some(Side::Device), rows: NVVM },
];

#[rustfmt::skip]
const OPENCL: &[Row] = &[
    row("get_work_dim", PLAIN, "uint()", work_item::dimensions),
    row("get_global_id get_global_size get_global_offset get_local_id get_local_size get_group_id
         get_num_groups", PLAIN, "size_t(uint)", work_item::query),
    row("barrier", PLAIN, "void(uint)", work_item::barrier),
    row("mem_fence read_mem_fence write_mem_fence", PLAIN, "void(uint)", atomic::fence),
    row("printf", PLAIN, "int(const constant char*, ...)", control::printf),

    row("acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2
         exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan
         tanh tanpi tgamma trunc degrees radians sign", FLOATS, "T(T)", math::standard),
    row("atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder",
        FLOATS, "T(T, T)", math::standard),
    row("fmax fmin max min", FLOATS, "T(T, T); T(T, S)", math::standard),
    row("fma mad", FLOATS, "T(T, T, T)", math::standard),
    row("ilogb", FLOATS, "intN(T)", math::standard),
    row("ldexp", FLOATS, "T(T, intN); T(T, int)", math::standard),
    row("pown rootn", FLOATS, "T(T, intN)", math::standard),
    row("nan", FLOATS, "T(U)", math::nan),
    row("fract modf sincos", FLOATS, "T(T, T*)", math::with_second_result),
    row("frexp lgamma_r", FLOATS, "T(T, intN*)", math::with_second_result),
    row("remquo", FLOATS, "T(T, T, intN*)", math::with_second_result),
    row("half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin
         half_sqrt half_tan native_cos native_exp native_exp2 native_exp10 native_log native_log2
         native_log10 native_recip native_rsqrt native_sin native_sqrt native_tan",
        gentype(&[Float]), "T(T)", math::standard),
    row("half_divide half_powr native_divide native_powr", gentype(&[Float]), "T(T, T)", math::standard),

    row("clamp", FLOATS, "T(T, T, T); T(T, S, S)", math::standard),
    row("mix", FLOATS, "T(T, T, T); T(T, T, S)", math::standard),
    row("step", FLOATS, "T(T, T); T(S, T)", math::step),
    row("smoothstep", FLOATS, "T(T, T, T); T(S, S, T)", math::standard),

    row("cross", FLOATS.lanes(&[3, 4]), "T(T, T)", math::standard),
    row("dot", POINTS, "S(T, T)", math::dot),
    row("distance", POINTS, "S(T, T)", math::standard),
    row("length", POINTS, "S(T)", math::standard),
    row("normalize", POINTS, "T(T)", math::standard),
    row("fast_distance", FAST_POINTS, "S(T, T)", math::standard),
    row("fast_length", FAST_POINTS, "S(T)", math::standard),
    row("fast_normalize", FAST_POINTS, "T(T)", math::standard),

    row("abs", INTEGERS, "U(T)", integer::abs),
    row("abs_diff", INTEGERS, "U(T, T)", integer::abs_diff),
    row("add_sat sub_sat hadd rhadd mul_hi", INTEGERS, "T(T, T)", integer::by_sign),
    row("mad_hi mad_sat", INTEGERS, "T(T, T, T)", integer::by_sign),
    row("mul24", gentype(&[Int, UInt]), "T(T, T)", integer::by_sign),
    row("mad24", gentype(&[Int, UInt]), "T(T, T, T)", integer::by_sign),
    row("max min", INTEGERS, "T(T, T); T(T, S)", integer::by_sign),
    row("clamp", INTEGERS, "T(T, T, T); T(T, S, S)", integer::by_sign),
    row("clz ctz popcount", INTEGERS, "T(T)", integer::count_bits),
    row("rotate", INTEGERS, "T(T, T)", integer::rotate),
    row("upsample", gentype(&[Char, UChar, Short, UShort, Int, UInt]), "W(T, U)", integer::upsample),

    row("isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered",
        FLOATS, "R(T, T)", classify::compare),
    row("isfinite isinf isnan isnormal signbit", FLOATS, "R(T)", classify::test),
    row("any all", gentype(&[Char, Short, Int, Long]), "int(T)", vector::any_or_all),
    row("bitselect", NUMBERS, "T(T, T, T)", vector::bitselect),
    row("select", NUMBERS, "T(T, T, I); T(T, T, U)", vector::select),
    row("shuffle", SHUFFLED, "V(T, M)", vector::shuffle),
    row("shuffle2", SHUFFLED, "V(T, T, M)", vector::shuffle),

    row("convert_", NUMBERS, "D(T)", convert::convert).then(Conversion),
    row("as_", NUMBERS, "D(T)", convert::reinterpret).then(Reinterpretation),

    row("vload", VECTORS, "T(size_t, const S*)", memory::load).then(Lanes),
    row("vstore", VECTORS, "void(T, size_t, S*)", memory::store).then(Lanes),
    row("vload_half vloada_half", gentype(&[Float]), "T(size_t, const half*)", memory::load_half).then(Lanes),
    row("vstore_half vstorea_half", gentype(&[Float, Double]), "void(T, size_t, half*)", memory::store_half)
        .then(LanesAndRounding),
    row("async_work_group_copy", NUMBERS,
        "event(local T*, const global T*, size_t, event); event(global T*, const local T*, size_t, event)",
        memory::async_copy),
    row("async_work_group_strided_copy", NUMBERS,
        "event(local T*, const global T*, size_t, size_t, event); \
         event(global T*, const local T*, size_t, size_t, event)", memory::async_copy),
    row("wait_group_events", PLAIN, "void(int, event*)", memory::wait_events),
    row("prefetch", NUMBERS, "void(const global T*, size_t)", control::nothing),

    row("atomic_add atomic_sub atomic_xchg atomic_min atomic_max atomic_and atomic_or atomic_xor
         atom_add atom_sub atom_xchg atom_min atom_max atom_and atom_or atom_xor",
        ATOMIC, "T(volatile T*, T)", atomic::relaxed),
    row("atomic_xchg atom_xchg", scalars(&[Float]), "T(volatile T*, T)", atomic::relaxed),
    row("atomic_inc atomic_dec atom_inc atom_dec", ATOMIC, "T(volatile T*)", atomic::relaxed),
    row("atomic_cmpxchg atom_cmpxchg", ATOMIC, "T(volatile T*, T, T)", atomic::relaxed),

    row("read_imagef", scalars(&[Float]), READ_IMAGE, image::read),
    row("read_imageh", scalars(&[Half]), READ_IMAGE, image::read),
    row("read_imagei", scalars(&[Int]), READ_IMAGE, image::read),
    row("read_imageui", scalars(&[UInt]), READ_IMAGE, image::read),
    row("write_imagef", scalars(&[Float]), WRITE_IMAGE, image::write),
    row("write_imageh", scalars(&[Half]), WRITE_IMAGE, image::write),
    row("write_imagei", scalars(&[Int]), WRITE_IMAGE, image::write),
    row("write_imageui", scalars(&[UInt]), WRITE_IMAGE, image::write),
    row("get_image_width", PLAIN, "int(image)", image::size),
    row("get_image_height", PLAIN, "int(planar)", image::size),
    row("get_image_depth", PLAIN, "int(volume)", image::size),
    row("get_image_dim", PLAIN, "dimensions(planar)", image::size),
    row("get_image_array_size", PLAIN, "size_t(layered)", image::size),
    row("get_image_channel_order get_image_channel_data_type", PLAIN, "int(image)", image::channel),
];

const READ_IMAGE: &str =
    "texel(sampled, sampler, intC); texel(sampled, sampler, floatC); texel(readable, intC)";
const WRITE_IMAGE: &str = "void(writable, intC, texel)";

#[rustfmt::skip]
const OPENCL_2: &[Row] = &[
    row("get_enqueued_local_size", PLAIN, "size_t(uint)", work_item::query),
    row("get_global_linear_id get_local_linear_id", PLAIN, "size_t()", group::linear_id),
    row("get_sub_group_size get_max_sub_group_size get_num_sub_groups get_enqueued_num_sub_groups
         get_sub_group_id get_sub_group_local_id", PLAIN, "uint()", group::sub_group_item),
    row("get_fence", PLAIN, "uint(const generic void*)", group::fence_flags),

    row("work_group_barrier sub_group_barrier", PLAIN, "void(uint); void(uint, int)", group::barrier),
    row("work_group_all work_group_any sub_group_all sub_group_any", PLAIN, "int(int)", group::vote),
    row("work_group_broadcast", COLLECTIVE, "T(T, size_t); T(T, size_t, size_t); T(T, size_t, size_t, size_t)",
        group::broadcast),
    row("sub_group_broadcast", COLLECTIVE, "T(T, uint)", group::broadcast),
    row("work_group_reduce_add work_group_reduce_min work_group_reduce_max
         work_group_scan_inclusive_add work_group_scan_inclusive_min work_group_scan_inclusive_max
         work_group_scan_exclusive_add work_group_scan_exclusive_min work_group_scan_exclusive_max
         sub_group_reduce_add sub_group_reduce_min sub_group_reduce_max
         sub_group_scan_inclusive_add sub_group_scan_inclusive_min sub_group_scan_inclusive_max
         sub_group_scan_exclusive_add sub_group_scan_exclusive_min sub_group_scan_exclusive_max",
        COLLECTIVE, "T(T)", group::combine),

    row("atomic_work_item_fence", PLAIN, "void(uint, int, int)", group::fence),
    row("atomic_init atomic_store", ATOMIC_OR_FLOAT, "void(volatile atomic*, T)", atomic::standard),
    row("atomic_store_explicit", ATOMIC_OR_FLOAT,
        "void(volatile atomic*, T, int); void(volatile atomic*, T, int, int)", atomic::standard),
    row("atomic_load", ATOMIC_OR_FLOAT, "T(volatile atomic*)", atomic::standard),
    row("atomic_load_explicit", ATOMIC_OR_FLOAT, "T(volatile atomic*, int); T(volatile atomic*, int, int)",
        atomic::standard),
    row("atomic_exchange", ATOMIC_OR_FLOAT, "T(volatile atomic*, T)", atomic::standard),
    row("atomic_exchange_explicit", ATOMIC_OR_FLOAT, EXPLICIT_UPDATE, atomic::standard),
    row("atomic_fetch_add atomic_fetch_sub atomic_fetch_and atomic_fetch_or atomic_fetch_xor atomic_fetch_min
         atomic_fetch_max", ATOMIC, "T(volatile atomic*, T)", atomic::standard),
    row("atomic_fetch_add_explicit atomic_fetch_sub_explicit atomic_fetch_and_explicit atomic_fetch_or_explicit
         atomic_fetch_xor_explicit atomic_fetch_min_explicit atomic_fetch_max_explicit",
        ATOMIC, EXPLICIT_UPDATE, atomic::standard),
    row("atomic_compare_exchange_strong atomic_compare_exchange_weak", ATOMIC_OR_FLOAT,
        "bool(volatile atomic*, T*, T)", atomic::standard),
    row("atomic_compare_exchange_strong_explicit atomic_compare_exchange_weak_explicit", ATOMIC_OR_FLOAT,
        "bool(volatile atomic*, T*, T, int, int); bool(volatile atomic*, T*, T, int, int, int)", atomic::standard),
    row("atomic_flag_test_and_set", PLAIN, "bool(volatile atomic*)", atomic::standard),
    row("atomic_flag_test_and_set_explicit", PLAIN,
        "bool(volatile atomic*, int); bool(volatile atomic*, int, int)", atomic::standard),
    row("atomic_flag_clear", PLAIN, "void(volatile atomic*)", atomic::standard),
    row("atomic_flag_clear_explicit", PLAIN, "void(volatile atomic*, int); void(volatile atomic*, int, int)",
        atomic::standard),

    row("is_valid_reserve_id", PLAIN, "bool(reserve_id)", pipe::is_valid),

    row("get_default_queue", PLAIN, "queue()", enqueue::plain),
    row("enqueue_marker", PLAIN, "int(queue, uint, const generic clk_event*, generic clk_event*)", enqueue::plain),
    row("retain_event release_event", PLAIN, "void(clk_event)", enqueue::plain),
    row("create_user_event", PLAIN, "clk_event()", enqueue::plain),
    row("is_valid_event", PLAIN, "bool(clk_event)", enqueue::plain),
    row("set_user_event_status", PLAIN, "void(clk_event, int)", enqueue::plain),
    row("capture_event_profiling_info", PLAIN, "void(clk_event, int, global void*)", enqueue::plain),
];

const EXPLICIT_UPDATE: &str = "T(volatile atomic*, T, int); T(volatile atomic*, T, int, int)";

/// What the checker turns calls into whose types no pattern describes. See `pipe` and `enqueue`.
#[rustfmt::skip]
const OPENCL_2_CHECKED: &[Row] = &[
    row("to_global", PLAIN, "global void*(const volatile generic void*)", group::to_space),
    row("to_local", PLAIN, "local void*(const volatile generic void*)", group::to_space),
    row("to_private", PLAIN, "private void*(const volatile generic void*)", group::to_space),

    row("read_pipe", PLAIN, "int(pipe.read_only, generic void*, uint, uint); \
        int(pipe.read_only, reserve_id, uint, generic void*, uint, uint)", pipe::operation),
    row("write_pipe", PLAIN, "int(pipe.write_only, const generic void*, uint, uint); \
        int(pipe.write_only, reserve_id, uint, const generic void*, uint, uint)", pipe::operation),
    row("reserve_read_pipe work_group_reserve_read_pipe sub_group_reserve_read_pipe",
        PLAIN, "reserve_id(pipe.read_only, uint, uint, uint)", pipe::operation),
    row("reserve_write_pipe work_group_reserve_write_pipe sub_group_reserve_write_pipe",
        PLAIN, "reserve_id(pipe.write_only, uint, uint, uint)", pipe::operation),
    row("commit_read_pipe work_group_commit_read_pipe sub_group_commit_read_pipe",
        PLAIN, "void(pipe.read_only, reserve_id, uint, uint)", pipe::operation),
    row("commit_write_pipe work_group_commit_write_pipe sub_group_commit_write_pipe",
        PLAIN, "void(pipe.write_only, reserve_id, uint, uint)", pipe::operation),
    row("get_pipe_num_packets get_pipe_max_packets",
        PLAIN, "uint(pipe.read_only, uint, uint); uint(pipe.write_only, uint, uint)", pipe::operation),

    row("enqueue_kernel", PLAIN, "int(queue, int, private void*, uint, const generic clk_event*, \
        generic clk_event*, generic void*, generic void*, ...)", enqueue::with_block),
    row("get_kernel_work_group_size get_kernel_preferred_work_group_size_multiple",
        PLAIN, "uint(generic void*, generic void*)", enqueue::with_block),
    row("get_kernel_sub_group_count_for_ndrange get_kernel_max_sub_group_size_for_ndrange",
        PLAIN, "uint(private void*, generic void*, generic void*)", enqueue::with_block),
];

#[rustfmt::skip]
const GNU: &[Row] = &[
    libm("acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 exp10 expm1 fabs floor lgamma
          log log2 log10 log1p logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc",
         "T(T)", math::libm),
    libm("atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder", "T(T, T)", math::libm),
    libm("fma", "T(T, T, T)", math::libm),
    libm("ilogb", "int(T)", math::libm),
    libm("ldexp scalbn", "T(T, int)", math::libm),
    libm("scalbln", "T(T, long)", math::libm),
    libm("lrint lround", "long(T)", math::libm),
    libm("llrint llround", "long long(T)", math::libm),
    libm("frexp", "T(T, int*)", math::libm),
    libm("modf", "T(T, T*)", math::libm),
    libm("remquo", "T(T, T, int*)", math::libm),
    libm("sincos", "void(T, T*, T*)", math::libm),
    libm("nexttoward", "T(T, long double)", control::library).on_host(),
    libm("j0 j1 y0 y1 gamma significand", "T(T)", control::library).on_host(),
    libm("jn yn", "T(int, T)", control::library).on_host(),
    libm("drem scalb", "T(T, T)", control::library).on_host(),
    libm("powi", "T(T, int)", math::powi),

    row("isfinite isinf isinf_sign isnan isnormal signbit", C_FLOATS, "int(T)", classify::test),
    row("isinff isnanf signbitf", scalars(&[Float]), "int(T)", classify::test),
    row("isinfl isnanl signbitl", scalars(&[LongDouble]), "int(T)", classify::test).on_host(),
    row("fpclassify", C_FLOATS, "int(int, int, int, int, int, T)", classify::class),
    row("isgreater isgreaterequal isless islessequal islessgreater isunordered",
        PLAIN, "int(F, F)", classify::compare),

    row("clz ctz popcount", C_UNSIGNED, "int(T)", integer::count_bits).then(Length),
    row("parity", C_UNSIGNED, "int(T)", integer::parity).then(Length),
    row("ffs", C_SIGNED, "int(T)", integer::first_set).then(Length),
    row("clrsb", C_SIGNED, "int(T)", integer::redundant_signs).then(Length),
    row("bitreverse8", scalars(&[UChar]), "T(T)", integer::reverse),
    row("bswap16 bitreverse16", scalars(&[UShort]), "T(T)", integer::reverse),
    row("bswap32 bitreverse32", scalars(&[UInt]), "T(T)", integer::reverse),
    row("bswap64 bitreverse64", scalars(&[ULong]), "T(T)", integer::reverse),
    row("bswap128", scalars(&[UInt128]), "T(T)", integer::reverse).on_host(),
    row("abs", scalars(&[Int]), "T(T)", integer::abs),
    row("labs", scalars(&[Long]), "T(T)", integer::abs),
    row("llabs", scalars(&[LongLong]), "T(T)", integer::abs),
    row("add_overflow sub_overflow mul_overflow", C_COUNTERS, "bool(A, A, T*)", integer::overflow),
    row("sadd_overflow ssub_overflow smul_overflow", scalars(&[Int]), "bool(T, T, T*)", integer::overflow),
    row("uadd_overflow usub_overflow umul_overflow", scalars(&[UInt]), "bool(T, T, T*)", integer::overflow),
    row("saddl_overflow ssubl_overflow smull_overflow", scalars(&[Long]), "bool(T, T, T*)", integer::overflow),
    row("uaddl_overflow usubl_overflow umull_overflow", scalars(&[ULong]), "bool(T, T, T*)", integer::overflow),
    row("saddll_overflow ssubll_overflow smulll_overflow",
        scalars(&[LongLong]), "bool(T, T, T*)", integer::overflow),
    row("uaddll_overflow usubll_overflow umulll_overflow",
        scalars(&[ULongLong]), "bool(T, T, T*)", integer::overflow),

    row("expect", PLAIN, "long(long, long)", control::first_argument),
    row("expect_with_probability", PLAIN, "long(long, long, double)", control::first_argument),
    row("assume_aligned", PLAIN, "P(const void*, size_t, ...)", control::first_argument),
    row("assume", PLAIN, "void(bool)", control::nothing),
    row("prefetch", PLAIN, "void(const void*, ...)", control::nothing),
    row("x86_cpuid x86_rdtsc x86_rdtscp x86_xgetbv", PLAIN, "void(void*)", control::on_registers).on_host(),
row("ia32_pause", PLAIN, "void()", control::nothing).on_host(),
    row("unreachable trap abort", PLAIN, "void()", control::stop),
    row("function_address", PLAIN, "void*()", control::address).on_host(),
    row("alloca", PLAIN, "void*(size_t)", memory::alloca).on_host().in_library(),

    row("memcpy", PLAIN, "P(void*, const void*, size_t)", memory::copy).in_library(),
    row("memmove", PLAIN, "P(void*, const void*, size_t)", memory::copy_overlapping).in_library(),
    row("memset", PLAIN, "P(void*, int, size_t)", memory::fill).in_library(),
    row("memcmp", PLAIN, "int(const void*, const void*, size_t)", memory::compare),
    row("strcmp", PLAIN, "int(const char*, const char*)", memory::compare),
    row("strncmp", PLAIN, "int(const char*, const char*, size_t)", memory::compare),
    row("strlen", PLAIN, "size_t(const char*)", memory::length).in_library(),
    libc("memchr", "void*(const void*, int, size_t)"),
    libc("strchr strrchr", "char*(const char*, int)"),
    libc("strstr strpbrk", "char*(const char*, const char*)"),
    libc("strcpy strcat", "char*(char*, const char*)"),
    libc("strncpy strncat", "char*(char*, const char*, size_t)"),
    libc("malloc", "void*(size_t)"),
    libc("calloc", "void*(size_t, size_t)"),
    libc("realloc", "void*(void*, size_t)"),
    libc("free", "void(void*)"),
    libc("puts", "int(const char*)"),
    libc("printf", "int(const char*, ...)"),
    libc("sprintf", "int(char*, const char*, ...)"),
    libc("snprintf", "int(char*, size_t, const char*, ...)"),
    libc("vsprintf", "int(char*, const char*, void*)"),
    libc("vsnprintf", "int(char*, size_t, const char*, void*)"),
    libc("putchar tolower toupper", "int(int)"),

    // The functions of libatomic, for objects of any size.
    libc("__atomic_load __atomic_store", "void(size_t, void*, void*, int)"),
    libc("__atomic_exchange", "void(size_t, void*, void*, void*, int)"),
    libc("__atomic_compare_exchange", "bool(size_t, void*, void*, void*, int, int)"),
    libc("__atomic_is_lock_free", "bool(size_t, const volatile void*)"),
];

/// The host's functions that take or give complex numbers. The checker calls them by their addresses.
#[rustfmt::skip]
const COMPLEX: &[Row] = &[
    libm("cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj cpow cproj creal csin
          csinh csqrt ctan ctanh", "void*()", control::library_address),
    row("__mulsc3 __muldc3 __mulxc3 __divsc3 __divdc3 __divxc3", PLAIN, "void*()", control::library_address),
];

#[rustfmt::skip]
const GNU_ATOMIC: &[Row] = &[
    row("load_n", C_INTEGERS, "T(const volatile T*, int)", atomic::ordered),
    row("store_n", C_INTEGERS, "void(volatile T*, T, int)", atomic::ordered),
    row("exchange_n", C_INTEGERS, "T(volatile T*, T, int)", atomic::ordered),
    row("fetch_add fetch_sub fetch_and fetch_or fetch_xor fetch_nand fetch_min fetch_max
         add_fetch sub_fetch and_fetch or_fetch xor_fetch nand_fetch",
        C_COUNTERS, "T(volatile T*, T, int)", atomic::ordered),
    row("compare_exchange_n", C_INTEGERS, "bool(volatile T*, T*, T, bool, int, int)", atomic::compare_exchange),
    row("load_n", WIDE, "T(const volatile T*, int)", atomic::wide).on_host(),
    row("store_n", WIDE, "void(volatile T*, T, int)", atomic::wide).on_host(),
    row("exchange_n fetch_add fetch_sub fetch_and fetch_or fetch_xor fetch_nand
         add_fetch sub_fetch and_fetch or_fetch xor_fetch nand_fetch",
        WIDE, "T(volatile T*, T, int)", atomic::wide).on_host(),
    row("compare_exchange_n", WIDE, "bool(volatile T*, T*, T, bool, int, int)", atomic::wide).on_host(),
    row("test_and_set", PLAIN, "bool(volatile void*, int)", atomic::flag),
    row("clear", PLAIN, "void(volatile void*, int)", atomic::flag),
    row("thread_fence signal_fence", PLAIN, "void(int)", atomic::fence),
];

#[rustfmt::skip]
const GNU_SYNC: &[Row] = &[
    row("fetch_and_add fetch_and_sub fetch_and_and fetch_and_or fetch_and_xor fetch_and_nand
         add_and_fetch sub_and_fetch and_and_fetch or_and_fetch xor_and_fetch nand_and_fetch",
        C_COUNTERS, "T(volatile T*, T)", atomic::sequential),
    row("lock_test_and_set", C_INTEGERS, "T(volatile T*, T)", atomic::sequential),
    row("lock_release", C_INTEGERS, "void(volatile T*)", atomic::sequential),
    row("val_compare_and_swap", C_INTEGERS, "T(volatile T*, T, T)", atomic::sequential),
    row("bool_compare_and_swap", C_INTEGERS, "bool(volatile T*, T, T)", atomic::sequential),
    row("synchronize", PLAIN, "void()", atomic::fence),
];

/// clang's names for a thread's coordinates and for fences.
#[rustfmt::skip]
const NVVM: &[Row] = &[
    row("read_ptx_sreg_tid_x read_ptx_sreg_ntid_x read_ptx_sreg_ctaid_x read_ptx_sreg_nctaid_x
         read_ptx_sreg_tid_y read_ptx_sreg_ntid_y read_ptx_sreg_ctaid_y read_ptx_sreg_nctaid_y
         read_ptx_sreg_tid_z read_ptx_sreg_ntid_z read_ptx_sreg_ctaid_z read_ptx_sreg_nctaid_z",
        PLAIN, "int()", work_item::coordinate),
    row("membar_cta membar_gl membar_sys", PLAIN, "void()", atomic::fence),
];

/// CUDA's own math functions, which `kernc/math` defines, and the operations that it is written in.
#[rustfmt::skip]
const DEVICE_MATH: &[Row] = &[
    row("erfinv erfcinv erfcx normcdf normcdfinv rcbrt j0 j1 y0 y1 cyl_bessel_i0 cyl_bessel_i1
         fabs sqrt rint trunc sin cos cbrt native_recip native_rsqrt", CUDA_FLOATS, "T(T)", math::standard),
    row("rhypot copysign fmin fmax", CUDA_FLOATS, "T(T, T)", math::standard),
    row("norm3d rnorm3d fma", CUDA_FLOATS, "T(T, T, T)", math::standard),
    row("norm4d rnorm4d", CUDA_FLOATS, "T(T, T, T, T)", math::standard),
    row("jn yn", CUDA_FLOATS, "T(int, T)", math::standard),
    row("approx_exp approx_exp10 approx_log approx_log2 approx_log10 approx_sin approx_cos approx_tan approx_tanh",
        PLAIN, "float(float)", math::approximate),
    row("native_exp2 native_log2 native_sin native_cos", PLAIN, "float(float)", math::standard),
    row("approx_pow approx_divide", PLAIN, "float(float, float)", math::approximate),
];

/// What kernc's CUDA headers are written in.
#[rustfmt::skip]
const CUDA: &[Row] = &[
    row("thread_idx block_idx block_dim grid_dim", PLAIN, "uint(int)", work_item::query),
    row("assembly volatile_assembly", PLAIN, "void()", ptx::assembly),
    row("barrier", PLAIN, "void()", work_item::barrier),
    row("barrier_count", PLAIN, "int(int)", work_item::barrier_count),
    row("thread_rank warp_step", PLAIN, "uint()", warp::simt),
    row("warp_offer", PLAIN, "uint(uint, ulong)", warp::simt),
    row("warp_offered", PLAIN, "ulong(uint)", warp::simt),
    row("warp_vote", PLAIN, "uint(uint, int)", warp::simt),
    row("services_address", PLAIN, "void*()", warp::services),
    row("copy_read_only", PLAIN, "void(void*, const void*, size_t, size_t)", memory::copy_read_only),
    row("clock", PLAIN, "long()", warp::simt),
    row("fence_block fence_device fence_system", PLAIN, "void()", atomic::fence),
    row("atomic_add atomic_sub atomic_and atomic_or atomic_xor atomic_min atomic_max atomic_exchange",
        CUDA_INTEGERS, "T(volatile T*, T)", atomic::relaxed),
    row("atomic_cas", CUDA_INTEGERS, "T(volatile T*, T, T)", atomic::relaxed),
    row("mul_hi", CUDA_INTEGERS, "T(T, T)", integer::by_sign),
    row("rsqrt exp10 sinpi cospi", CUDA_FLOATS, "T(T)", math::standard),
    row("convert_", scalars(&[Int, UInt, Long, ULong, LongLong, ULongLong, Float, Double]), "D(T)",
        convert::saturating).then(Conversion),
];
