//! Checks a device against pictures that another implementation of Direct3D drew.
//!
//! ```no_run
//! # let mut device = hal6_golden_model::GoldenModel::new();
//! for reference in hal6_verify::reference::scenes("scenes/reference")? {
//!     let percent = reference.run(&mut device)?;
//!     println!("{}: {percent:.2}% of pixels match", reference.name());
//! }
//! # Ok::<(), hal6_verify::Failure>(())
//! ```

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use hal6_api::{Color, Device, Error, Surface};
use hal6_scene::Scene;

use crate::Failure;
use crate::compare::Histogram;
use crate::play::play;

/// A scene file, the picture beside it, and how close a device must come.
#[derive(Clone, Debug)]
pub struct Reference {
    folder: PathBuf,
    name: String,
    /// A pixel matches if red, green and blue are each within this many codes.
    codes: u8,
    /// The percentage of pixels that must match.
    needed: f64,
}

/// The scenes that a folder's `tolerances.json` lists, in the order of their names.
pub fn scenes(folder: impl AsRef<Path>) -> Result<Vec<Reference>, Failure> {
    let folder = folder.as_ref();
    let path = folder.join("tolerances.json");
    let text = std::fs::read_to_string(&path).map_err(|why| bad_file(&path, why))?;
    let tolerances: BTreeMap<String, (u8, f64)> = serde_json::from_str(&text).map_err(|why| bad_file(&path, why))?;
    let reference = |(name, (codes, needed))| Reference { folder: folder.into(), name, codes, needed };
    Ok(tolerances.into_iter().map(reference).collect())
}

fn bad_file(path: &Path, why: impl Display) -> Failure {
    Error::Invalid(format!("{}: {why}", path.display())).into()
}

impl Reference {
    /// The name of the scene's file, without `.json`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Loads the scene.
    pub fn scene(&self) -> hal6_scene::Result<Scene> {
        Scene::load(self.folder.join(format!("{}.json", self.name)))
    }

    /// Draws the scene on a device and [judges](Self::judge) the picture.
    pub fn run(&self, device: &mut dyn Device) -> Result<f64, Failure> {
        play(&self.scene()?, device)?;
        self.judge(&device.read_color()?)
    }

    /// The percentage of a picture's pixels that match the reference, if that is enough.
    pub fn judge(&self, picture: &Surface<Color>) -> Result<f64, Failure> {
        let Self { folder, name, codes, needed } = self;
        let path = folder.join(format!("{name}.png"));
        let image = image::open(&path).map_err(|why| bad_file(&path, why))?.into_rgba8();
        let (width, height) = image.dimensions();
        if (width, height) != (picture.width(), picture.height()) {
            return Err(Failure::Wrong(format!("{name}: the picture is not {width}x{height}")));
        }
        let expected = Surface::from_fn(width, height, |x, y| image[(x, y)].0.into());
        let percent = 100.0 * Histogram::between(&expected, picture).fraction_within(*codes);
        if percent < *needed {
            return Err(Failure::Wrong(format!("{name}: {percent:.3}% of pixels within {codes}/255, needs {needed}%")));
        }
        Ok(percent)
    }
}
