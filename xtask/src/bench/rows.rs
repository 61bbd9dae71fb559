//! What is measured, with its targets, and the figures that come of it.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::edits::Edit;
use super::generated::Shape;
use super::sources::Style;
use super::speed::Code;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Cold(Style),
    CudaEdit(Edit),
    OpenClEdit(Edit),
    OneOfMany,
    Run,
    Editor,
    Memory,
    Growth(Shape),
    Threads,
    LongWatch,
    Speed(Code),
    FirstKernel,
}

pub struct Row {
    pub kind: Kind,
    /// For `--rows`.
    name: &'static str,
    pub label: &'static str,
    pub target: f64,
}

const fn row(kind: Kind, name: &'static str, label: &'static str, target: f64) -> Row {
    Row { kind, name, label, target }
}

/// What no file's cold compile may fall under.
const COLD_FLOOR: f64 = 4.0;
/// What no program may exceed on a GPU.
const GPU_CEILING: f64 = 1.5;

pub const ROWS: &[Row] = &[
    row(Kind::Cold(Style::OpenCl), "cold-opencl", "cold: OpenCL C", 10.0),
    row(Kind::Cold(Style::C), "cold-c", "cold: CUDA in C style", 10.0),
    row(Kind::Cold(Style::Templates), "cold-templates", "cold: CUDA with templates", 10.0),
    row(Kind::Cold(Style::Library), "cold-library", "cold: CUDA with libstdc++", 10.0),
    row(Kind::CudaEdit(Edit::Kernel), "edit-kernel", "edit in a kernel", 200.0),
    row(Kind::CudaEdit(Edit::Host), "edit-host", "edit in a host function", 100.0),
    row(Kind::OpenClEdit(Edit::Kernel), "edit-opencl", "edit in an OpenCL kernel", 30.0),
    row(Kind::OneOfMany, "edit-many", "edit in one kernel of 500", 500.0),
    row(Kind::CudaEdit(Edit::Line), "edit-line", "new line above `__LINE__`", 200.0),
    row(Kind::CudaEdit(Edit::Comment), "edit-comment", "new comment", 200.0),
    row(Kind::CudaEdit(Edit::Signature), "edit-signature", "changed signature", 30.0),
    row(Kind::CudaEdit(Edit::Member), "edit-member", "changed struct member", 30.0),
    row(Kind::CudaEdit(Edit::Template), "edit-template", "changed template body", 30.0),
    row(Kind::CudaEdit(Edit::Define), "edit-define", "changed `#define` value", 30.0),
    row(Kind::CudaEdit(Edit::Header), "edit-header", "changed function in a header", 30.0),
    row(Kind::CudaEdit(Edit::NewFunction), "edit-new", "new function", 30.0),
    row(Kind::Run, "run", "`watch --run`, to the first output", 30.0),
    row(Kind::Editor, "lsp", "diagnostics after an edit, against clangd", 20.0),
    row(Kind::Memory, "memory", "peak memory, clang's over kernc's", 2.0),
    row(Kind::Growth(Shape::Kernels), "growth-kernels", "ten times the kernels", 12.0),
    row(Kind::Growth(Shape::Functions), "growth-functions", "ten times the functions", 12.0),
    row(Kind::Growth(Shape::Instances), "growth-instances", "ten times the instantiations", 12.0),
    row(Kind::Growth(Shape::Statements), "growth-statements", "ten times the statements", 12.0),
    row(Kind::Threads, "threads", "two threads against one", 1.7),
    row(Kind::LongWatch, "long-watch", "5,000 edits against the first 100", 2.0),
    row(Kind::Speed(Code::Gpu), "speed-gpu", "kernels on a GPU, against nvcc -O3", 1.05),
    row(Kind::Speed(Code::Spirv("pocl")), "speed-pocl", "SPIR-V on PoCL, against its own compiler", 1.05),
    row(
        Kind::Speed(Code::Spirv("intel")),
        "speed-intel",
        "SPIR-V on Intel's driver, against its own compiler",
        1.05,
    ),
    row(Kind::Speed(Code::CpuDevice), "speed-cpu", "kernels on the CPU device, against PoCL", 1.5),
    row(Kind::Speed(Code::Host), "speed-host", "host code, against g++ -O2", 1.5),
    row(Kind::FirstKernel, "speed-start", "start to the end of a first kernel, against PoCL", 0.1),
];

/// The rows whose names start with one of a list of words.
pub fn named(list: &str) -> Result<Vec<&'static Row>> {
    for word in list.split(',') {
        let names: Vec<_> = ROWS.iter().map(|row| row.name).collect();
        ensure!(names.iter().any(|name| name.starts_with(word)), "the rows are {}", names.join(", "));
    }
    Ok(ROWS.iter().filter(|row| list.split(',').any(|word| row.name.starts_with(word))).collect())
}

impl Kind {
    pub fn row(self) -> &'static Row {
        ROWS.iter().find(|row| row.kind == self).expect("every kind that is measured has a row")
    }

    /// Whether it is measured on files of this style.
    pub fn applies_to(self, style: Style) -> bool {
        match self {
            Kind::Cold(own) => style == own,
            Kind::CudaEdit(_) | Kind::Run => style != Style::OpenCl,
            Kind::OpenClEdit(_) => style == Style::OpenCl,
            Kind::Memory => true,
            _ => false,
        }
    }

    /// Whether its ratios say how much faster kernc is than a peer.
    pub fn is_speed_up(self) -> bool {
        !self.is_cost() && !matches!(self, Kind::Memory | Kind::Threads)
    }

    /// Whether a lower ratio is better.
    pub fn is_cost(self) -> bool {
        matches!(self, Kind::Growth(_) | Kind::LongWatch | Kind::Speed(_) | Kind::FirstKernel)
    }
}

pub struct Ratio {
    pub value: f64,
    /// The two quantities.
    pub detail: String,
}

impl Ratio {
    pub fn of_times(above: Duration, below: Duration) -> Self {
        Self::new(above.as_secs_f64() * 1e3, below.as_secs_f64() * 1e3, "ms")
    }

    pub fn of_sizes(above: u64, below: u64) -> Self {
        Self::new(above as f64 / 1e6, below as f64 / 1e6, "MB")
    }

    fn new(above: f64, below: f64, unit: &str) -> Self {
        Self { value: above / below, detail: format!("{above:.1} / {below:.1} {unit}") }
    }
}

pub struct Figure {
    pub kind: Kind,
    pub input: String,
    pub ratio: Ratio,
}

pub struct Summary {
    pub count: usize,
    pub mean: f64,
    pub worst: f64,
}

impl Row {
    pub fn summary(&self, figures: &[Figure]) -> Option<Summary> {
        let values = || figures.iter().filter(|it| it.kind == self.kind).map(|it| it.ratio.value);
        let worst = values().reduce(if self.kind.is_cost() { f64::max } else { f64::min })?;
        let count = values().count();
        Some(Summary { count, mean: (values().map(f64::ln).sum::<f64>() / count as f64).exp(), worst })
    }

    pub fn holds(&self, summary: &Summary) -> bool {
        match self.kind {
            Kind::Cold(_) => summary.mean >= self.target && summary.worst >= COLD_FLOOR,
            Kind::Speed(Code::Gpu) => summary.mean <= self.target && summary.worst <= GPU_CEILING,
            Kind::Speed(_) => summary.mean <= self.target,
            kind if kind.is_cost() => summary.worst <= self.target,
            _ => summary.mean >= self.target,
        }
    }

    pub fn describe_target(&self) -> String {
        match self.kind {
            Kind::Cold(_) => format!("{}x, none under {COLD_FLOOR}x", self.target),
            Kind::Speed(Code::Gpu) => format!("at most {}x, none over {GPU_CEILING}x", self.target),
            kind if kind.is_cost() => format!("at most {}x", self.target),
            _ => format!("{}x", self.target),
        }
    }
}

/// A ratio as it is shown.
pub fn times(ratio: f64) -> String {
    format!("{ratio:.*}x", if ratio < 2.0 { 2 } else { usize::from(ratio < 20.0) })
}
