//! `cargo xtask bench`: cold compiles and rebuilds beside nvcc and clang, how kernc's costs grow, and
//! how fast its code runs.
//!
//! All is measured from outside. A speed-up is the faster peer's cold compile of the same file over
//! kernc's time, since neither peer recompiles less than a file.

mod chart;
mod compilers;
mod editor;
mod edits;
mod generated;
mod programs;
mod rows;
mod sources;
mod speed;
mod table;
mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::editing::source::Source;
use crate::{USAGE, root, tools};
use compilers::{Compilers, Peers};
use edits::Edit;
use rows::{Figure, Kind, ROWS, Ratio, Row};
use sources::Style;
use watch::{Product, Watch};

const MANY_KERNELS: usize = 500;
const MANY_EDITS: usize = 5000;
/// The edits of a long watch are compared in blocks of this many.
const BLOCK: usize = 100;
/// At how many places of a file an edit is tried, until one compiles and changes the output.
const PLACES: usize = 8;

struct Options {
    rows: Vec<&'static Row>,
    /// How many files to take of each style.
    draw: Option<usize>,
    runs: usize,
    chart: Option<PathBuf>,
    paths: Vec<PathBuf>,
}

impl Options {
    fn parse(args: &[&str]) -> Result<Self> {
        let mut options =
            Self { rows: ROWS.iter().collect(), draw: None, runs: 5, chart: None, paths: vec![] };
        let count = |word: &str| word.parse().ok().filter(|&count| count > 0).context(USAGE);
        let mut args = args.iter().copied();
        while let Some(arg) = args.next() {
            let mut value = || args.next().context(USAGE);
            match arg {
                "--rows" => options.rows = rows::named(value()?)?,
                "--draw" => options.draw = Some(count(value()?)?),
                "--runs" => options.runs = count(value()?)?,
                "--chart" => options.chart = Some(value()?.into()),
                path if Path::new(path).exists() => options.paths.push(path.into()),
                path => bail!("cannot find {path}\n{USAGE}"),
            }
        }
        if options.paths.is_empty() {
            options.paths.push(root().join("examples"));
        }
        Ok(options)
    }
}

pub fn run(args: &[&str]) -> Result<()> {
    let options = Options::parse(args)?;
    let scratch = tempfile::tempdir()?;
    let compilers = Compilers::find(scratch.path(), options.runs)?;
    let mut bench = Bench { options, compilers, scratch: scratch.path(), figures: vec![], problems: vec![] };
    bench.measure_files()?;
    bench.measure_generated();
    bench.measure_programs()?;
    bench.compilers.print_setup();
    table::print(&bench.options.rows, &bench.figures, &bench.problems);
    if let Some(path) = &bench.options.chart {
        std::fs::write(path, chart::draw(&bench.options.rows, &bench.figures))?;
    }
    Ok(())
}

struct Bench<'a> {
    options: Options,
    compilers: Compilers,
    scratch: &'a Path,
    figures: Vec<Figure>,
    /// Why figures are absent.
    problems: Vec<String>,
}

impl Bench<'_> {
    fn measure_files(&mut self) -> Result<()> {
        let paths = self.options.paths.iter().flat_map(|path| tools::files(path, &["cu", "cl"]));
        let sources = paths.map(|path| Source::read(&path)).collect::<Result<Vec<_>>>()?;

        for style in Style::ALL {
            let kinds = self.options.rows.iter().map(|row| row.kind);
            let kinds: Vec<Kind> = kinds.filter(|kind| kind.applies_to(style)).collect();
            if kinds.is_empty() {
                continue;
            }
            ensure!(!sources.is_empty(), "found no .cu or .cl file");
            let alike = sources.iter().filter(|source| source.style() == Some(style)).collect();
            for candidates in sources::draw(alike, self.options.draw) {
                for source in candidates {
                    match self.measure_file(source, &kinds) {
                        Ok(()) => break,
                        Err(error) => self.problems.push(format!("{}: {error:#}", source.name())),
                    }
                }
            }
        }
        Ok(())
    }

    /// Fails only if the file does not compile.
    fn measure_file(&mut self, source: &Source, kinds: &[Kind]) -> Result<()> {
        eprintln!("measuring {}", source.name());
        let cold = self.compilers.kernc(&source.path)?;
        let peers = self.compilers.peers(&source.path)?;
        for &kind in kinds {
            let figure = match kind {
                Kind::Cold(_) => Ok(Some(Ratio::of_times(peers.fastest, cold.time))),
                Kind::Memory => Ok(peers.clang_bytes.map(|clang| Ratio::of_sizes(clang, cold.bytes))),
                Kind::CudaEdit(edit) | Kind::OpenClEdit(edit) => self.rebuild(source, edit, &peers),
                Kind::Run => self.rerun(source, &peers),
                _ => continue,
            };
            self.record(kind, &format!("{} ({} lines)", source.name(), source.lines()), figure);
        }
        Ok(())
    }

    fn record(&mut self, kind: Kind, input: &str, figure: Result<Option<Ratio>>) {
        match figure {
            Ok(figure) => {
                self.figures.extend(figure.map(|ratio| Figure { kind, input: input.into(), ratio }))
            }
            Err(error) => self.problems.push(format!("{input}, {}: {error:#}", kind.row().label)),
        }
    }

    /// `None` if the file has no place for the edit.
    fn rebuild(&self, source: &Source, edit: Edit, peers: &Peers) -> Result<Option<Ratio>> {
        let places = edit.places(source);
        if places.is_empty() {
            return Ok(None);
        }
        let watch = Watch::start(&self.compilers.kernc, source, Product::Object)?;
        for place in places.iter().take(PLACES) {
            let original = &source.files[place.file].1;
            let save = |count| watch.save(place.file, &edit.apply(original, place, count));
            // The first save also prepares the place, so it does not count.
            let first = if save(1)?.is_some() { Some(watch.output()?) } else { None };
            let times: Vec<_> = (2..self.options.runs + 2).map(save).collect::<Result<_>>()?;
            let has_changed = watch.output().ok() != first;
            if let Some(times) = times.into_iter().collect::<Option<Vec<_>>>()
                && first.is_some()
                && (has_changed || edit == Edit::Comment)
            {
                return Ok(Some(Ratio::of_times(peers.fastest, median(times))));
            }
            watch.save(place.file, original)?;
        }
        Ok(None)
    }

    /// `None` if the file is not a whole program.
    fn rerun(&self, source: &Source, peers: &Peers) -> Result<Option<Ratio>> {
        let Some(place) = Edit::Printed.places(source).pop() else { return Ok(None) };
        let Some(link) = self.compilers.peer_link(peers) else { return Ok(None) };
        let edited = |count| Edit::Printed.apply(&source.files[place.file].1, &place, count);
        let mut prepared = source.clone();
        prepared.files[place.file].1 = edited(0);
        let watch = Watch::start(&self.compilers.kernc, &prepared, Product::Running)?;
        let save = |count| watch.save_until_printed(place.file, &edited(count), &format!("edit {count}"));
        let times = (1..=self.options.runs).map(save).collect::<Result<_>>()?;
        Ok(Some(Ratio::of_times(peers.fastest + link, median(times))))
    }

    fn measure_generated(&mut self) {
        for row in self.options.rows.clone() {
            let figures = match row.kind {
                Kind::OneOfMany => self.one_of_many(),
                Kind::Growth(shape) => self.growth(shape),
                Kind::Threads => self.threads(),
                Kind::LongWatch => self.long_watch(),
                Kind::Editor => editor::compare(&self.compilers, self.scratch),
                Kind::FirstKernel => self.first_kernel(),
                _ => continue,
            };
            eprintln!("measured {}", row.label);
            match figures {
                Ok(all) => all.into_iter().for_each(|(what, it)| self.record(row.kind, what, Ok(Some(it)))),
                Err(error) => self.record(row.kind, "generated", Err(error)),
            }
        }
    }

    fn measure_programs(&mut self) -> Result<()> {
        let mut all = Vec::new();
        for list in self.options.paths.iter().flat_map(|path| tools::files(path, &["programs"])) {
            all.extend(programs::read(&list)?);
        }
        for row in self.options.rows.clone() {
            let Kind::Speed(code) = row.kind else { continue };
            for program in all.iter().filter(|program| program.dialect == code.dialect()) {
                eprintln!("measuring {}: {}", program.name, row.label);
                let figure = speed::compare(&self.compilers, code, program, &all);
                self.record(row.kind, &program.name, figure.map(Some));
            }
        }
        Ok(())
    }

    fn first_kernel(&self) -> Result<Vec<(&'static str, Ratio)>> {
        Ok(vec![("time", speed::first_kernel(&self.compilers)?)])
    }

    fn generate(&self, shape: generated::Shape, count: usize) -> Result<Source> {
        let path = self.scratch.join(format!("{shape:?}{count}.cu"));
        std::fs::write(&path, shape.text(count))?;
        Source::read(&path)
    }

    fn one_of_many(&self) -> Result<Vec<(&'static str, Ratio)>> {
        let source = self.generate(generated::Shape::Kernels, MANY_KERNELS)?;
        let figure = self.rebuild(&source, Edit::Kernel, &self.compilers.peers(&source.path)?)?;
        Ok(vec![("time", figure.context("the edit changed nothing")?)])
    }

    fn growth(&self, shape: generated::Shape) -> Result<Vec<(&'static str, Ratio)>> {
        let (small, large) = (self.generate(shape, shape.base())?, self.generate(shape, 10 * shape.base())?);
        let [small, large] = self.compilers.kernc_in_turns([(&small.path, &[]), (&large.path, &[])])?;
        Ok(vec![
            ("time", Ratio::of_times(large.time, small.time)),
            ("memory", Ratio::of_sizes(large.bytes, small.bytes)),
        ])
    }

    fn threads(&self) -> Result<Vec<(&'static str, Ratio)>> {
        let source = self.generate(generated::Shape::Kernels, MANY_KERNELS)?;
        let [one, two] =
            self.compilers.kernc_in_turns([(&source.path, &["-j1"]), (&source.path, &["-j2"])])?;
        Ok(vec![("time", Ratio::of_times(one.time, two.time))])
    }

    /// Each edit renames a kernel and changes its body, and is linked. The worst block counts.
    fn long_watch(&self) -> Result<Vec<(&'static str, Ratio)>> {
        let source = self.generate(generated::Shape::Kernels, 10)?;
        let mut watch = Watch::start(&self.compilers.kernc, &source, Product::Program)?;
        watch.pause = Duration::from_millis(1);
        let (mut times, mut sizes) = (Vec::new(), Vec::new());
        for count in 0..MANY_EDITS {
            let text = generated::with_kernel_replaced(&source.files[0].1, count);
            times.push(watch.save(0, &text)?.context("a build failed")?);
            sizes.push(watch.resident_bytes()?);
        }
        let latencies: Vec<_> = times.chunks(BLOCK).map(|block| median(block.to_vec())).collect();
        let largest = |sizes: &[u64]| sizes.iter().copied().fold(0, u64::max);
        let slowest = latencies.iter().copied().fold(Duration::ZERO, Duration::max);
        Ok(vec![
            ("time", Ratio::of_times(slowest, latencies[0])),
            ("memory", Ratio::of_sizes(largest(&sizes), largest(&sizes[..BLOCK]))),
        ])
    }
}

/// The lower one, of an even count.
fn median<T: Ord>(mut values: Vec<T>) -> T {
    values.sort();
    values.swap_remove((values.len() - 1) / 2)
}
