//! Prints the measurements as Markdown.

use std::time::Duration;

use super::edits::Edit;
use super::{COMPILERS, LANGUAGES, Measurement};

pub fn print(measurements: &[Measurement]) {
    println!("| row | files | geometric mean | worst | worst file |\n| --- | ---: | ---: | ---: | --- |");
    for (is_cuda, language) in LANGUAGES {
        let files: Vec<_> = measurements.iter().filter(|file| file.is_cuda == is_cuda).collect();
        print_summary(&format!("{language}: cold"), &files, |file| file.cold[0]);
        for (index, edit) in Edit::ALL.into_iter().enumerate() {
            print_summary(&format!("{language}: {}", edit.name()), &files, |file| file.edits[index]);
        }
    }

    println!("\nMilliseconds, and how many times faster than the faster peer:\n");
    let columns: Vec<_> = COMPILERS.into_iter().chain(Edit::ALL.map(Edit::name)).collect();
    println!("| file | lines | {} |\n| --- | ---: |{}", columns.join(" | "), " ---: |".repeat(columns.len()));
    for file in measurements {
        let peer = |time: Option<Duration>| {
            time.map_or("-".into(), |time| format!("{:.1}", time.as_secs_f64() * 1e3))
        };
        let ours =
            |time| peer(time) + &ratio(file, time).map_or(String::new(), |ratio| format!(" ({ratio:.1}x)"));
        let cells = [[ours(file.cold[0]), peer(file.cold[1]), peer(file.cold[2])], file.edits.map(ours)];
        println!("| {} | {} | {} |", file.name, file.lines, cells.concat().join(" | "));
    }

    if measurements.iter().any(|file| !file.problems.is_empty()) {
        println!("\nNot measured:\n");
    }
    for file in measurements {
        file.problems.iter().for_each(|problem| println!("- {}: {problem}", file.name));
    }
}

fn print_summary(row: &str, files: &[&Measurement], time: impl Fn(&Measurement) -> Option<Duration>) {
    let ratios: Vec<_> =
        files.iter().filter_map(|file| Some((ratio(file, time(file))?, &file.name))).collect();
    let Some((worst, name)) = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    let mean = (ratios.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("| {row} | {} of {} | {mean:.1}x | {worst:.1}x | {name} |", ratios.len(), files.len());
}

fn ratio(file: &Measurement, time: Option<Duration>) -> Option<f64> {
    Some(file.cold[1..].iter().flatten().min()?.div_duration_f64(time?))
}
