//! Draws the speed-ups as SVG: a bar for each row's mean, and a dot for each file, on a log scale.

use super::rows::{Figure, Kind, Row, times};

const LABELS: f64 = 230.0;
const DECADE: f64 = 125.0;
const DECADES: i32 = 4;
const TOP: usize = 58;
const ROW: usize = 24;

pub fn draw(rows: &[&Row], figures: &[Figure]) -> String {
    let rows = rows.iter().filter(|row| row.kind.is_speed_up());
    let rows: Vec<_> = rows.filter_map(|row| Some((row, row.summary(figures)?))).collect();
    let x = |ratio: f64| (LABELS + DECADE * ratio.log10().clamp(0.0, DECADES.into())).round();
    let (right, bottom) = (x(f64::INFINITY), TOP + ROW * rows.len());
    let (width, height) = (right + 70.0, bottom + 30);
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="13">"#
        ),
        format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
        r#"<text x="12" y="24" font-size="16" font-weight="bold">Times faster than the faster of nvcc and clang</text>"#.into(),
        r#"<text x="12" y="44" fill="dimgray">Bars are geometric means, dots are files, and red marks are targets.</text>"#.into(),
    ];
    for ratio in (0..=DECADES).map(|power| 10f64.powi(power)) {
        let (x, y) = (x(ratio), bottom + 18);
        lines.push(format!(r#"<path d="M{x} {TOP}V{bottom}" stroke="gainsboro"/>"#));
        lines.push(format!(r#"<text x="{x}" y="{y}" text-anchor="middle" fill="dimgray">{ratio}x</text>"#));
    }
    for (index, (row, summary)) in rows.iter().enumerate() {
        let top = TOP + ROW * index;
        let (bar, middle, baseline) = (top + 4, top + ROW / 2, top + 17);
        let (label, mean, length) =
            (row.label.replace('`', ""), times(summary.mean), x(summary.mean) - LABELS);
        let color = if matches!(row.kind, Kind::Cold(_)) { "lightskyblue" } else { "mediumaquamarine" };
        lines.extend([
            format!(r#"<text x="{}" y="{baseline}" text-anchor="end">{label}</text>"#, LABELS - 8.0),
            format!(r#"<rect x="{LABELS}" y="{bar}" width="{length}" height="16" fill="{color}"/>"#),
            format!(r#"<path d="M{} {}v20" stroke="crimson" stroke-width="2"/>"#, x(row.target), top + 2),
            format!(
                r#"<text x="{}" y="{baseline}" text-anchor="end" font-weight="bold">{mean}</text>"#,
                width - 12.0
            ),
        ]);
        let dots =
            figures.iter().filter(|figure| figure.kind == row.kind).map(|figure| x(figure.ratio.value));
        lines.extend(dots.map(|x| format!(r#"<circle cx="{x}" cy="{middle}" r="2.5" opacity="0.5"/>"#)));
    }
    lines.join("\n") + "\n</svg>\n"
}
