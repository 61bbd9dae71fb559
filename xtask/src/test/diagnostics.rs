//! Compares a compiler's messages with the `// error:` comments of the source.

const SEVERITIES: [&str; 3] = ["error", "warning", "note"];

struct Message<'a> {
    line: usize,
    severity: &'a str,
    text: &'a str,
}

impl Message<'_> {
    fn satisfies(&self, comment: &Message) -> bool {
        (self.line, self.severity) == (comment.line, comment.severity) && self.text.contains(comment.text)
    }
}

/// What is wrong with `output`, in the short format, as the messages for the file `name`.
pub fn mismatches(name: &str, source: &str, output: &str) -> Vec<String> {
    let comments = comments(source);
    let mut problems = Vec::new();
    let mut messages = Vec::new();
    for line in output.lines() {
        let message = parse(name, line);
        let expected = message.as_ref().is_some_and(|m| comments.iter().any(|comment| m.satisfies(comment)));
        let is_note = line.split(": ").take(2).any(|part| part == "note");
        if !expected && !is_note {
            problems.push(format!("unexpected: {line}"));
        }
        messages.extend(message);
    }
    for comment in comments.iter().filter(|comment| !messages.iter().any(|m| m.satisfies(comment))) {
        problems.push(format!("missing: {name}:{}: {}: {}", comment.line, comment.severity, comment.text));
    }
    problems
}

pub fn expects_error(source: &str) -> bool {
    comments(source).iter().any(|comment| comment.severity == "error")
}

fn comments(source: &str) -> Vec<Message<'_>> {
    let lines = source.lines().zip(1..);
    let comments =
        lines.flat_map(|(text, line)| text.split("// ").skip(1).map(move |comment| (line, comment)));
    comments.filter_map(|(line, comment)| message(line, comment)).collect()
}

/// `NAME:LINE:COLUMN: SEVERITY: TEXT`
fn parse<'a>(name: &str, output: &'a str) -> Option<Message<'a>> {
    let (place, rest) = output.split_once(": ")?;
    let (file, position) = place.split_once(':')?;
    let line = position.split(':').next()?.parse().ok()?;
    message(line, rest).filter(|_| file.rsplit('/').next() == Some(name))
}

fn message(line: usize, text: &str) -> Option<Message<'_>> {
    let (severity, text) = text.split_once(':')?;
    SEVERITIES.contains(&severity).then_some(Message { line, severity, text: text.trim() })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "int a;\nb; // error: unknown // warning: unused\n";
    const OUTPUT: &str =
        "a.c:2:1: error: unknown name\nb.h:7:1: note: here\na.c:2:1: warning: unused value\n";

    #[test]
    fn comments_match_by_substring_and_notes_are_free() {
        assert!(mismatches("a.c", SOURCE, OUTPUT).is_empty());
    }

    #[test]
    fn file_line_and_severity_must_agree() {
        for wrong in ["a.c:1:1: error", "b.h:2:1: error", "a.c:2:1: warning", "error"] {
            let problems = mismatches("a.c", SOURCE, &OUTPUT.replace("a.c:2:1: error", wrong));
            assert_eq!(
                problems,
                [&format!("unexpected: {wrong}: unknown name"), "missing: a.c:2: error: unknown"]
            );
        }
    }
}
