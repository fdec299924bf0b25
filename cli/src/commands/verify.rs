//! `hal6 verify`: given and random scenes on a device, held to the golden model.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use hal6_scene::Scene;
use hal6_verify::compare::{Comparison, compare};
use hal6_verify::random::{self, Coverage, shrink};
use hal6_verify::report::{Report, png};
use indicatif::ProgressBar;

use crate::device::{DeviceOptions, Renderer};
use crate::failure::{Failure, Result};
use crate::input::{SceneOptions, short_name};
use crate::output::{self, make_folder, say};
use crate::{bundled, progress};

/// How many random scenes that pass are shown in the report. All that fail are.
const SHOWN: usize = 8;
/// How many random scenes that fail are shrunk, which takes some hundreds of frames each.
const SHRUNK: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// Scene files and models. With none, and no --random, a built-in scene
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Also verify this many random scenes, and report the states that they cover
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    random: Option<u32>,
    /// Give each random scene several frames, with updates, blits and copies
    #[arg(long, requires = "random")]
    changing: bool,
    /// The seed of the first random scene; each further one takes the next
    #[arg(long, value_name = "S", default_value_t = 0, requires = "random")]
    seed: u64,
    /// The folder for the pictures, their page index.html, and the scenes that fail
    #[arg(long, value_name = "DIR", default_value = "hal6-report")]
    report: PathBuf,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

/// All that is to be verified: the given scenes, and then the random ones.
struct Work<'a> {
    arguments: &'a Arguments,
    given: Vec<(String, Scene)>,
    count: usize,
    next: AtomicUsize,
    shrunk: AtomicUsize,
}

/// What came of one scene.
struct Outcome {
    name: String,
    scene: Scene,
    /// An error is the device's, such as a stall.
    comparison: hal6_scene::Result<Comparison>,
    /// A small scene that fails too.
    shrunk: Option<Scene>,
}

impl Arguments {
    pub fn run(self) -> Result {
        let given = self.given()?;
        self.device.need_hardware("the golden model would be compared with itself")?;
        let count = given.len() + self.random.unwrap_or(0) as usize;
        let folder = make_folder(&self.report)?;
        let renderers = self.device.open_several(count, &self.inputs())?;
        let mut summary = Summary::new(folder, count, given.len());
        let work = &Work { arguments: &self, given, count, next: 0.into(), shrunk: 0.into() };

        thread::scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            for (renderer, sender) in renderers.into_iter().zip(std::iter::repeat(sender)) {
                scope.spawn(move || {
                    work.share(renderer, &sender).unwrap_or_else(|failure| drop(sender.send(Err(failure))))
                });
            }
            // Outcomes come in any order, and are told in the order given.
            let mut early = BTreeMap::new();
            for message in outcomes {
                early.extend([message?]);
                while let Some(outcome) = early.remove(&summary.done) {
                    summary.add(outcome)?;
                }
            }
            Result::Ok(())
        })?;
        summary.finish()
    }

    fn inputs(&self) -> Vec<&Path> {
        self.inputs.iter().map(PathBuf::as_path).collect()
    }

    /// Each input, under a name of its own for its pictures.
    fn given(&self) -> Result<Vec<(String, Scene)>> {
        if self.inputs.is_empty() && self.random.is_none() {
            return Ok(vec![(bundled::ROOM.name.into(), self.scene.apply(bundled::ROOM.load()?)?)]);
        }
        let mut taken = BTreeSet::new();
        let mut given = Vec::new();
        for path in &self.inputs {
            let (stem, mut copy) = (short_name(path), 1);
            let mut name = stem.clone();
            while !taken.insert(name.clone()) {
                copy += 1;
                name = format!("{stem}-{copy}");
            }
            given.push((name, self.scene.load(path)?));
        }
        Ok(given)
    }
}

impl Work<'_> {
    /// Verifies scenes on one device until none is left, or nobody listens.
    fn share(&self, mut renderer: Renderer, outcomes: &mpsc::Sender<Result<(usize, Outcome)>>) -> Result {
        loop {
            let number = self.next.fetch_add(1, Ordering::Relaxed);
            if number >= self.count {
                return Ok(());
            }
            let (name, scene) = self.scene(number)?;
            let is_random = number >= self.given.len();
            let comparison = match compare(&scene, renderer.device()) {
                Err(error) if error.is_bad_input() && !is_random => return Err(error.into()),
                comparison => comparison,
            };
            let mut device_failed = comparison.is_err();
            let mismatches = comparison.as_ref().is_ok_and(|comparison| !comparison.passed());
            let shrunk = (is_random && mismatches && self.shrunk.fetch_add(1, Ordering::Relaxed) < SHRUNK).then(|| {
                shrink(&scene, |smaller| {
                    let comparison = (!device_failed).then(|| compare(smaller, renderer.device()).ok()).flatten();
                    device_failed = comparison.is_none();
                    comparison.is_some_and(|comparison| !comparison.passed())
                })
            });
            if outcomes.send(Ok((number, Outcome { name, scene, comparison, shrunk }))).is_err() {
                return Ok(());
            }
            if device_failed && self.next.load(Ordering::Relaxed) < self.count {
                if !self.arguments.device.can_reopen() {
                    return Err(Failure::run("the device has failed, and the waveforms end there"));
                }
                drop(renderer);
                renderer = self.arguments.device.reopen()?;
            }
        }
    }

    fn scene(&self, number: usize) -> Result<(String, Scene)> {
        let Some(offset) = number.checked_sub(self.given.len()) else {
            return Ok(self.given[number].clone());
        };
        let seed = self.arguments.seed.wrapping_add(offset as u64);
        let scene = if self.arguments.changing { random::frames(seed) } else { random::scene(seed) };
        Ok((format!("random-{seed}"), self.arguments.scene.apply(scene)?))
    }
}

/// Tells outcomes, and keeps their pictures.
struct Summary {
    folder: PathBuf,
    given: usize,
    done: usize,
    failed: usize,
    report: Report,
    coverage: Coverage,
    bar: ProgressBar,
}

impl Summary {
    fn new(folder: PathBuf, count: usize, given: usize) -> Self {
        let bar = if count > 1 { progress::bar(count as u64) } else { progress::spinner("drawing") };
        Self { folder, given, done: 0, failed: 0, report: Report::new(), coverage: Coverage::new(), bar }
    }

    fn add(&mut self, Outcome { name, scene, comparison, shrunk }: Outcome) -> Result {
        let (is_random, passed) = (self.done >= self.given, comparison.as_ref().is_ok_and(Comparison::passed));
        let is_shown = !passed || self.done < self.given + SHOWN;
        self.done += 1;
        self.failed += usize::from(!passed);
        self.bar.inc(1);
        self.bar.set_message(format!("{} done, {} failed", self.done, self.failed));
        let say = |line: String| self.bar.suspend(|| say(line));

        match &comparison {
            Ok(_) if passed && is_random => {}
            Ok(comparison) => say(format!("{} {name}: {comparison}", if passed { "pass" } else { "FAIL" })),
            Err(error) => say(format!("FAIL {name}: {error}")),
        }
        if is_random {
            self.coverage.add(&scene)?;
        }
        if is_random && !passed {
            let path = self.folder.join(format!("{name}.json"));
            shrunk.as_ref().unwrap_or(&scene).save(&path)?;
            say(format!("     {} to {}", if shrunk.is_some() { "shrunk" } else { "saved" }, path.display()));
        }
        if let (Ok(comparison), true) = (&comparison, is_shown) {
            self.report.add(&name, comparison);
            let difference = comparison.difference();
            let pictures =
                [("model", &comparison.model.color), ("rtl", &comparison.device.color), ("difference", &difference)];
            for (kind, picture) in pictures {
                output::write(&self.folder.join(format!("{name}.{kind}.png")), png(picture))?;
            }
        }
        Ok(())
    }

    fn finish(self) -> Result {
        let Self { folder, given, done, failed, report, coverage, bar } = self;
        drop(bar);
        let page = folder.join("index.html");
        output::write(&page, report.to_html())?;
        if done > given {
            say(coverage);
        }
        say(format!("{} of {done} pass; the pictures are in {}", done - failed, page.display()));
        match failed {
            0 => Ok(()),
            _ => Err(Failure::run(format!(
                "{failed} of {done} failed; `hal6 explain INPUT --pixel X,Y` finds the stage"
            ))),
        }
    }
}
