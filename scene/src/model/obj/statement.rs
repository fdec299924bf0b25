//! The statements of OBJ and MTL files.

use std::ops::RangeInclusive;

use crate::{Error, Result};

/// A keyword and what follows it.
pub struct Statement {
    /// The line that it starts on, from 1.
    pub line: usize,
    pub keyword: String,
    pub rest: String,
}

/// The statements of a file. A line that ends in `\` goes on in the next.
pub fn statements(text: &str) -> impl Iterator<Item = Statement> {
    let mut lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim).zip(1..);
    std::iter::from_fn(move || {
        let (first, line) = lines.find(|(text, _)| !text.is_empty() && !text.starts_with('#'))?;
        let mut whole = first.to_owned();
        while whole.ends_with('\\') {
            whole.pop();
            whole.extend([" ", lines.next().map_or("", |(text, _)| text)]);
        }
        let (keyword, rest) = whole.split_once(char::is_whitespace).unwrap_or((&whole, ""));
        Some(Statement { line, keyword: keyword.into(), rest: rest.trim().into() })
    })
}

impl Statement {
    /// The words after the keyword, up to a comment. Windows writes an infinity as `1.#INF`, which starts none.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let mut marks = self.rest.match_indices('#').map(|(offset, _)| &self.rest[..offset]);
        marks.find(|before| !before.ends_with('.')).unwrap_or(&self.rest).split_whitespace()
    }

    /// The words as numbers, with NaN for any that is not finite in 32 bits. Too few are an error, and any too many
    /// are left out.
    pub fn numbers(&self, count: RangeInclusive<usize>) -> Result<Vec<f64>> {
        let parse = |word| number(word).ok_or_else(|| Error::input(format!("{word:?} is not a finite number")));
        let numbers = self.words().take(*count.end()).map(parse).collect::<Result<Vec<_>>>()?;
        self.check_count(numbers.len(), *count.start()).map(|()| numbers)
    }

    /// Refuses too few numbers.
    pub fn check_count(&self, found: usize, least: usize) -> Result<()> {
        match found {
            0 => Err(Error::input(format!("{:?} has no number", self.keyword))),
            _ if found < least => Err(Error::input(format!("{:?} needs {least} numbers, not {found}", self.keyword))),
            _ => Ok(()),
        }
    }

    /// Gives an error this statement's location.
    pub fn blame(&self, error: Error) -> Error {
        error.at(format_args!("line {}", self.line))
    }
}

/// A name without the comment after it. A `#` before a digit starts none, as in 3ds Max's `Material #25`.
pub fn uncommented(name: &str) -> &str {
    let mut marks = name.match_indices('#').map(|(offset, _)| (&name[..offset], &name[offset + 1..]));
    let comment = marks.find(|(before, after)| before.ends_with([' ', '\t']) && !after.starts_with(char::is_numeric));
    comment.map_or(name, |(before, _)| before.trim_end())
}

/// A word as a number. It is NaN if that is not finite in 32 bits, or if the word is one of the ways in which C
/// libraries print such a one: `-nan(ind)`, `1.#INF00` and so on.
pub fn number(word: &str) -> Option<f64> {
    if let Ok(number) = word.parse::<f64>() {
        return Some(if (number as f32).is_finite() { number } else { f64::NAN });
    }
    let word = word.trim_start_matches(['+', '-']);
    let starts_with = |start: &&str| word.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start));
    ["nan", "1.#"].iter().any(starts_with).then_some(f64::NAN)
}
