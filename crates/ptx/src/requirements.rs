//! The oldest architecture and version of PTX that have what a module uses.

use std::fmt::{self, Display, Formatter};
use std::sync::LazyLock;

use kernc_source::PtxOptions;
use rustc_hash::FxHashMap;

/// Architectures as `sm_` numbers them, each with the first version that has it: 63 is 6.3.
#[rustfmt::skip]
const TARGETS: [(u16, u16); 12] = [
    (60, 63), (80, 70), (86, 71), (87, 74), (88, 90), (89, 78), (90, 78), (100, 86), (103, 88), (110, 90),
    (120, 87), (121, 88),
];

/// An instruction or special register that has all of these dotted parts needs that architecture and version.
type Feature = (&'static str, u16, u16);

/// `test_data/run/cuda/inline_ptx_targets.cu` has ptxas check them.
#[rustfmt::skip]
const FEATURES: &[Feature] = &[
    ("dp4a", 61, 63), ("dp2a", 61, 63),
    ("match", 70, 63), ("nanosleep", 70, 63), ("fence", 70, 63), ("wmma", 70, 63), ("relaxed", 70, 63),
    ("acquire", 70, 63), ("release", 70, 63), ("acq_rel", 70, 63), ("atom.f16", 70, 63), ("red.f16", 70, 63),
    ("atom.b16", 70, 63), ("abs.f16", 60, 65), ("abs.f16x2", 60, 65), ("cvt.pack", 72, 65),
    ("mma", 70, 64), ("mma.m16n8k8", 75, 65), ("mma.m8n8k16", 75, 65), ("mma.m8n8k32", 75, 65),
    ("mma.m8n8k128", 75, 70), ("ldmatrix", 75, 65), ("movmatrix", 75, 78),
    ("tanh", 75, 70), ("ex2.f16", 75, 70), ("ex2.f16x2", 75, 70), ("bmsk", 70, 76), ("szext", 70, 76),
    ("alloca", 60, 73), ("isspacep.param", 70, 77), ("cvta.param", 70, 77), ("mmio", 70, 82), ("b128", 70, 83),
    ("L1::no_allocate", 70, 74), ("L1::evict_first", 70, 74), ("L1::evict_last", 70, 74),
    ("L1::evict_normal", 70, 74), ("L2::64B", 75, 74), ("L2::128B", 75, 74), ("L2::256B", 80, 74),
    ("L2::cache_hint", 80, 74), ("createpolicy", 80, 74), ("discard", 80, 74), ("applypriority", 80, 74),
    ("shared::cta", 60, 78),
    ("redux", 80, 70), ("async", 80, 70), ("mbarrier", 80, 71), ("bf16", 80, 71), ("bf16x2", 80, 71),
    ("tf32", 80, 70), ("relu", 80, 70), ("NaN", 80, 70), ("cvt.f16x2", 80, 70), ("min.f16", 80, 70),
    ("max.f16", 80, 70), ("min.f16x2", 80, 70), ("max.f16x2", 80, 70), ("mma.f64", 80, 70), ("mma.sp", 80, 71),
    ("m16n8k4", 80, 70), ("m16n8k16", 80, 70), ("m16n8k32", 80, 70), ("m16n8k64", 80, 70),
    ("m16n8k128", 80, 71), ("m16n8k256", 80, 71), ("xorsign", 86, 72), ("satfinite.cvt", 80, 81),
    ("e4m3x2", 89, 81), ("e5m2x2", 89, 81), ("e4m3", 89, 87), ("e5m2", 89, 87),
    ("add.bf16", 90, 78), ("add.bf16x2", 90, 78), ("sub.bf16", 90, 78), ("sub.bf16x2", 90, 78),
    ("mul.bf16", 90, 78), ("mul.bf16x2", 90, 78), ("stmatrix", 90, 78), ("griddepcontrol", 90, 78),
    ("cluster", 90, 80), ("shared::cluster", 90, 80), ("mapa", 90, 78), ("elect", 90, 80), ("bulk", 90, 80),
    ("try_wait", 90, 80), ("expect_tx", 90, 80), ("proxy.async", 90, 80), ("multimem", 90, 81),
    ("atom.v2", 90, 81), ("atom.v4", 90, 81), ("red.v2", 90, 81), ("red.v4", 90, 81),
    ("proxy", 70, 75), ("cp.async", 80, 75), ("st.async", 90, 81), ("red.async", 90, 81), ("atom.b128", 90, 83),
    ("pack.u4", 75, 65), ("pack.s4", 75, 65), ("pack.u2", 75, 65), ("pack.s2", 75, 65),
    ("wmma.s8", 72, 63), ("wmma.u8", 72, 63), ("wmma.s32", 72, 63), ("wmma.m8n8k32", 75, 63),
    ("wmma.m8n8k128", 75, 63), ("wmma.f64", 80, 70), ("and.popc", 80, 71), ("sp::ordered_metadata", 80, 85),
    ("m16n8k4.f64", 90, 78), ("m16n8k8.f64", 90, 78), ("m16n8k16.f64", 90, 78),
    ("stacksave", 60, 73), ("stackrestore", 60, 73), ("set.f16", 60, 65), ("set.f16x2", 60, 65),
    ("lop3.or", 70, 82), ("lop3.and", 70, 82), ("bar.cta", 60, 78), ("barrier.cta", 60, 78),
    ("L1::evict_unchanged", 70, 74), ("L2::evict_last", 80, 74), ("L2::evict_normal", 80, 74),
    ("mbarrier.release", 80, 80), ("mbarrier.acquire", 80, 80), ("complete_tx", 90, 80), ("getctarank", 90, 78),
    ("tanh.bf16", 90, 78), ("tanh.bf16x2", 90, 78), ("ex2.bf16", 90, 78), ("ex2.bf16x2", 90, 78),
    ("set.bf16", 90, 78), ("set.bf16x2", 90, 78), ("setp.bf16", 90, 78), ("setp.bf16x2", 90, 78),
    ("bf16.f16", 90, 78), ("bf16.f64", 90, 78), ("bf16.s16", 90, 78), ("bf16.u16", 90, 78), ("bf16.s32", 90, 78),
    ("bf16.u32", 90, 78), ("bf16.s64", 90, 78), ("bf16.u64", 90, 78), ("cvt.rn.tf32", 90, 78),
    ("cvt.rz.tf32", 90, 78), ("relu.s32", 90, 80), ("s16x2", 90, 80), ("u16x2", 90, 80),
    ("%clusterid", 90, 78), ("%nclusterid", 90, 78), ("%cluster_ctaid", 90, 78), ("%cluster_nctaid", 90, 78),
    ("%cluster_ctarank", 90, 78), ("%cluster_nctarank", 90, 78), ("%is_explicit_cluster", 90, 78),
    ("%aggr_smem_size", 90, 81), ("%reserved_smem_offset_begin", 80, 76), ("%reserved_smem_offset_end", 80, 76),
    ("%reserved_smem_offset_cap", 80, 76), ("%current_graph_exec", 60, 80),
    ("f32x2", 100, 86), ("v8", 100, 88),
];

static BY_FIRST_PART: LazyLock<FxHashMap<&str, Vec<&Feature>>> = LazyLock::new(|| {
    let mut all = FxHashMap::<_, Vec<_>>::default();
    for feature @ (parts, ..) in FEATURES {
        all.entry(parts.split_once('.').map_or(*parts, |(first, _)| first)).or_default().push(feature);
    }
    all
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Requirements {
    target: u16,
    /// What `sm_90a` has after its number.
    variant: Option<char>,
    version: u16,
}

impl Requirements {
    pub fn new(options: PtxOptions) -> Self {
        let variant = options.target.and_then(|(_, variant)| variant);
        let version = match variant {
            Some('a') => 80,
            Some(_) => 88,
            None => 0,
        };
        Self { target: options.oldest_target(), variant, version }
    }

    pub fn raise(&mut self, target: u16, version: u16) {
        (self.target, self.version) = (self.target.max(target), self.version.max(version));
    }

    pub fn include(&mut self, other: Self) {
        self.raise(other.target, other.version);
    }

    /// Allows for inline PTX.
    pub fn include_text(&mut self, text: &str) {
        let words = text.split(|it: char| !it.is_ascii_alphanumeric() && !"._:%".contains(it));
        for word in words.filter(|word| word.contains(['.', '%'])) {
            let has = |wanted: &str| word.split('.').any(|part| part == wanted);
            let candidates = word.split('.').filter_map(|part| BY_FIRST_PART.get(part)).flatten();
            for &&(_, target, version) in candidates.filter(|feature| feature.0.split('.').all(has)) {
                self.raise(target, version);
            }
        }
    }
}

/// The first lines of a module.
impl Display for Requirements {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let first = TARGETS.iter().rfind(|known| known.0 <= self.target).unwrap_or(&TARGETS[0]).1;
        let version = self.version.max(first);
        write!(f, ".version {}.{}\n.target sm_{}", version / 10, version % 10, self.target)?;
        self.variant.iter().try_for_each(|variant| variant.fmt(f))?;
        f.write_str("\n.address_size 64\n")
    }
}
