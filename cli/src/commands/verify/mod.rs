//! `hal6 verify`: given and random scenes on a device, compared with the golden model.

mod summary;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{OnceLock, mpsc};
use std::thread;

use hal6_scene::Scene;
use hal6_verify::compare::compare;
use hal6_verify::random::{self, shrink};

use self::summary::{Outcome, Summary};
use crate::bundled;
use crate::device::{DeviceOptions, Renderer};
use crate::failure::{Failure, Result};
use crate::input::{SceneOptions, short_name};
use crate::output::make_folder;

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
    given: Vec<(String, Result<Scene>)>,
    count: usize,
    next: AtomicUsize,
    shrunk: AtomicUsize,
    /// Why a device could not be opened, at first or after a failure.
    lost: OnceLock<Failure>,
}

impl Arguments {
    /// Only bad arguments end it early. An input that fails in any way is reported, and the rest go on.
    pub fn run(self) -> Result {
        self.device.need_hardware("the golden model would be compared with itself")?;
        let folder = make_folder(&self.report)?;
        let given = self.given();
        let count = given.len() + self.random.unwrap_or(0) as usize;
        let drawable = count - given.iter().filter(|(_, scene)| scene.is_err()).count();
        let work = &Work { arguments: &self, given, count, next: 0.into(), shrunk: 0.into(), lost: OnceLock::new() };
        let renderers = match self.device.open_several(drawable, &self.inputs()) {
            Err(failure) if failure.is_bad_input() => return Err(failure),
            opened => opened.map_err(|failure| work.lose_device(failure)).unwrap_or_default(),
        };

        let mut summary = Summary::new(folder, count, work.given.len());
        thread::scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            for (renderer, sender) in renderers.into_iter().zip(std::iter::repeat(sender)) {
                scope.spawn(move || {
                    work.run_worker(renderer, &sender).unwrap_or_else(|failure| work.lose_device(failure))
                });
            }
            // Outcomes come in any order, and are printed in the order given.
            let mut early = BTreeMap::new();
            for message in outcomes {
                early.extend([message]);
                while let Some(outcome) = early.remove(&summary.done) {
                    summary.add(outcome);
                }
            }
        });
        work.report_undrawn(&mut summary);
        summary.finish()
    }

    fn inputs(&self) -> Vec<&Path> {
        self.inputs.iter().map(PathBuf::as_path).collect()
    }

    /// Each input, under a name of its own for its pictures.
    fn given(&self) -> Vec<(String, Result<Scene>)> {
        if self.inputs.is_empty() && self.random.is_none() {
            return vec![(bundled::ROOM.name.into(), bundled::ROOM.load().and_then(|scene| self.scene.apply(scene)))];
        }
        let mut taken = BTreeSet::new();
        let mut given = Vec::new();
        for path in &self.inputs {
            let (stem, mut copy) = (short_name(path), 1);
            let mut name = stem.clone();
            // Some file systems ignore letter case.
            while !taken.insert(name.to_lowercase()) {
                copy += 1;
                name = format!("{stem}-{copy}");
            }
            given.push((name, self.scene.load(path)));
        }
        given
    }
}

impl Work<'_> {
    /// Verifies scenes on one device until none is left, or the device fails and cannot be opened again.
    fn run_worker(&self, mut renderer: Renderer, outcomes: &mpsc::Sender<(usize, Outcome)>) -> Result {
        let device = &self.arguments.device;
        loop {
            let number = self.next.fetch_add(1, Ordering::Relaxed);
            if number >= self.count {
                return Ok(());
            }
            let (outcome, error) = match self.scene(number) {
                (name, Ok(scene)) => self.verify(name, scene, number >= self.given.len(), &mut renderer),
                (name, Err(failure)) => (Outcome::error(&name, &failure), None),
            };
            outcomes.send((number, outcome)).expect("the receiver outlives every sender");
            // A device that has refused a scene still works, but may still hold some of it.
            if let Some(error) = error.filter(|_| self.next.load(Ordering::Relaxed) < self.count) {
                if device.can_reopen() {
                    drop(renderer);
                    renderer = device.reopen()?;
                } else if !error.is_bad_input() {
                    return Err(Failure::run("the device has failed, and the waveforms end there"));
                }
            }
        }
    }

    /// A scene's outcome, and the error that the device gave on the way.
    fn verify(
        &self,
        name: String,
        scene: Scene,
        is_random: bool,
        renderer: &mut Renderer,
    ) -> (Outcome, Option<Failure>) {
        let comparison = compare(&scene, renderer.device()).map_err(Failure::from);
        let mut error = comparison.as_ref().err().cloned();
        let mismatches = comparison.as_ref().is_ok_and(|comparison| !comparison.passed());
        let shrunk = (is_random && mismatches && self.shrunk.fetch_add(1, Ordering::Relaxed) < SHRUNK).then(|| {
            shrink(&scene, |smaller| {
                error.is_none()
                    && compare(smaller, renderer.device())
                        .map_err(|cause| error = Some(cause.into()))
                        .is_ok_and(|comparison| !comparison.passed())
            })
        });
        (Outcome { name, comparison, random: is_random.then_some(scene), shrunk }, error)
    }

    fn scene(&self, number: usize) -> (String, Result<Scene>) {
        let Some(offset) = number.checked_sub(self.given.len()) else {
            return self.given[number].clone();
        };
        let seed = self.arguments.seed.wrapping_add(offset as u64);
        let scene = if self.arguments.changing { random::frames(seed) } else { random::scene(seed) };
        (format!("random-{seed}"), self.arguments.scene.apply(scene))
    }

    fn lose_device(&self, why: Failure) {
        self.lost.get_or_init(|| Failure::run(format!("not drawn: {why}")));
    }

    /// Reports the scenes that no device has taken.
    fn report_undrawn(&self, summary: &mut Summary) {
        for (name, scene) in self.given.iter().skip(summary.done) {
            let failure = scene.as_ref().err().or(self.lost.get()).expect("a device takes every scene, or is lost");
            summary.add(Outcome::error(name, failure));
        }
        if let Some(why) = self.lost.get().filter(|_| summary.done < self.count) {
            summary.add_undrawn(self.count - summary.done, why);
        }
    }
}
