//! What a model has to be drawn without.

use std::collections::HashSet;

/// The most warnings that are kept. A broken file may deserve millions.
const MOST_WARNINGS: usize = 100;

#[derive(Default)]
pub struct Warnings {
    pub lines: Vec<String>,
    /// The topics of [`Warnings::once`] so far.
    topics: HashSet<String>,
}

impl Warnings {
    pub fn push(&mut self, warning: String) {
        if self.lines.len() < MOST_WARNINGS {
            self.lines.push(warning);
        } else if self.lines.len() == MOST_WARNINGS {
            self.lines.push(format!("only the first {MOST_WARNINGS} warnings are shown"));
        }
    }

    /// Warns of the first of what may be very many like things.
    pub fn once(&mut self, topic: &str, warning: impl FnOnce() -> String) {
        if self.lines.len() <= MOST_WARNINGS && self.topics.insert(topic.into()) {
            self.push(warning());
        }
    }
}
