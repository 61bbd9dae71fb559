//! Prints the figures as Markdown.

use super::rows::{Figure, Row, times};

pub fn print(rows: &[&Row], figures: &[Figure], problems: &[String]) {
    println!("| row | figures | geometric mean | worst | target | holds |");
    println!("| --- | ---: | ---: | ---: | --- | --- |");
    for row in rows {
        let (label, target) = (row.label, row.describe_target());
        let Some(summary) = row.summary(figures) else {
            println!("| {label} | 0 | | | {target} | not measured |");
            continue;
        };
        let (mean, worst) = (times(summary.mean), times(summary.worst));
        let holds = if row.holds(&summary) { "yes" } else { "no" };
        println!("| {label} | {} | {mean} | {worst} | {target} | {holds} |", summary.count);
    }

    println!("\n| row | of | ratio | from |\n| --- | --- | ---: | ---: |");
    for row in rows {
        for Figure { input, ratio, .. } in figures.iter().filter(|figure| figure.kind == row.kind) {
            println!("| {} | {input} | {} | {} |", row.label, times(ratio.value), ratio.detail);
        }
    }

    if !problems.is_empty() {
        println!("\nNot measured:\n");
    }
    problems.iter().for_each(|problem| println!("- {problem}"));
}
