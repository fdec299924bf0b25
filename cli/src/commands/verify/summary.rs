//! Prints the test results of `hal6 verify`, and writes its report.

use std::path::PathBuf;

use hal6_scene::Scene;
use hal6_verify::compare::Comparison;
use hal6_verify::random::Coverage;
use hal6_verify::report::{Report, png};
use indicatif::ProgressBar;

use crate::failure::{Failure, Result};
use crate::output::{self, say};
use crate::progress;

/// How many random scenes that pass are shown in the report. All that fail are.
const SHOWN: usize = 8;

/// One scene's test result.
pub struct Outcome {
    pub name: String,
    /// An error is the input's, or the device's, such as a stall.
    pub comparison: Result<Comparison>,
    /// The scene, if it is a random one.
    pub random: Option<Scene>,
    /// A small scene that fails too.
    pub shrunk: Option<Scene>,
}

impl Outcome {
    /// That of a scene that was not drawn.
    pub fn error(name: &str, failure: &Failure) -> Self {
        Self { name: name.into(), comparison: Err(failure.clone()), random: None, shrunk: None }
    }
}

pub struct Summary {
    folder: PathBuf,
    given: usize,
    pub done: usize,
    failed: usize,
    /// The first error of a given input that is at fault itself, and the first of any other kind.
    bad_input: Option<Failure>,
    error: Option<Failure>,
    report: Report,
    coverage: Option<Coverage>,
    bar: ProgressBar,
}

impl Summary {
    /// For `count` scenes, of which the first so many are `given` and the rest are random.
    pub fn new(folder: PathBuf, count: usize, given: usize) -> Self {
        let bar = if count > 1 { progress::bar(count as u64) } else { progress::spinner("drawing") };
        let (done, failed, bad_input, error, report, coverage) = Default::default();
        Self { folder, given, done, failed, bad_input, error, report, coverage, bar }
    }

    fn say(&self, line: String) {
        self.bar.suspend(|| say(line));
    }

    pub fn add(&mut self, outcome: Outcome) {
        let Outcome { name, comparison, .. } = &outcome;
        let (is_random, passed) = (self.done >= self.given, comparison.as_ref().is_ok_and(Comparison::passed));
        let is_shown = !passed || self.done < self.given + SHOWN;
        self.done += 1;
        self.failed += usize::from(!passed);
        self.bar.inc(1);
        self.bar.set_message(format!("{} done, {} failed", self.done, self.failed));

        match comparison {
            Ok(comparison) if is_shown => {
                if !(passed && is_random) {
                    self.say(format!("{} {name}: {comparison}", if passed { "pass" } else { "FAIL" }));
                }
                self.report.add(name, comparison);
            }
            Ok(_) => self.report.add_unlisted(1, 0),
            Err(error) => {
                self.say(format!("FAIL {name}: {error}"));
                self.report.add_error(name, error);
                let first = if error.is_bad_input() && !is_random { &mut self.bad_input } else { &mut self.error };
                first.get_or_insert_with(|| error.clone());
            }
        }
        if let Err(error) = self.keep(&outcome, passed, is_shown) {
            self.say(format!("     {error}"));
            self.error.get_or_insert(error);
        }
    }

    /// Counts random scenes that no device was left to draw.
    pub fn add_undrawn(&mut self, count: usize, why: &Failure) {
        self.say(format!("FAIL {count} random scenes: {why}"));
        self.report.add_unlisted(0, count);
        self.error.get_or_insert_with(|| why.clone());
        (self.done, self.failed) = (self.done + count, self.failed + count);
    }

    /// Writes an outcome's pictures, and its scene if that is random and has failed.
    fn keep(&mut self, Outcome { name, comparison, random, shrunk }: &Outcome, passed: bool, is_shown: bool) -> Result {
        if let Some(scene) = random {
            self.coverage.get_or_insert_with(Coverage::new).add(scene)?;
            if !passed {
                let path = self.folder.join(format!("{name}.json"));
                output::write(&path, shrunk.as_ref().unwrap_or(scene).to_json()?)?;
                self.say(format!("     {} to {}", if shrunk.is_some() { "shrunk" } else { "saved" }, path.display()));
            }
        }
        if let (Ok(comparison), true) = (comparison, is_shown) {
            let difference = comparison.difference();
            let pictures =
                [("model", &comparison.model.color), ("rtl", &comparison.device.color), ("difference", &difference)];
            for (kind, picture) in pictures {
                output::write(&self.folder.join(format!("{name}.{kind}.png")), png(picture))?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result {
        let Self { folder, done, failed, bad_input, error, report, coverage, bar, .. } = self;
        drop(bar);
        let page = folder.join("index.html");
        output::write(&page, report.to_html())?;
        coverage.into_iter().for_each(say);
        say(format!("{} of {done} pass; the pictures are in {}", done - failed, page.display()));
        let failures = format!("{failed} of {done} failed");
        match (bad_input, error) {
            (Some(error), _) => Err(Failure::input(format!("{failures}; {error}"))),
            (_, Some(error)) => Err(Failure::run(format!("{failures}; {error}"))),
            _ if failed > 0 => {
                Err(Failure::run(format!("{failures}; `hal6 explain INPUT --pixel X,Y` finds the stage")))
            }
            _ => Ok(()),
        }
    }
}
