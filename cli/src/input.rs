//! Scenes and models named on the command line, and the pairs of numbers that go with them.

use std::path::Path;
use std::str::FromStr;

use hal6_api::Target;
use hal6_scene::Scene;

use crate::failure::Result;
use crate::output::remark;

#[derive(clap::Args)]
pub struct SceneOptions {
    /// Scale the target, the viewports and the TL vertices to this size
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Target>,
}

impl SceneOptions {
    /// Loads a file, and warns of whatever it must be drawn without.
    pub fn load(&self, path: &Path) -> Result<Scene> {
        let scene = Scene::load(path)?;
        for warning in scene.warnings() {
            remark(format!("warning: {}: {warning}", path.display()));
        }
        self.apply(scene)
    }

    pub fn apply(&self, mut scene: Scene) -> Result<Scene> {
        if let Some(Target { width, height, .. }) = self.size {
            scene.resize(width, height)?;
        }
        scene.trim_textures()?;
        Ok(scene)
    }
}

/// A file's name without its folder and its extension.
pub fn short_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Two whole numbers with `separator` between them, as in `example`.
pub fn pair<T: FromStr>(text: &str, separator: &str, example: &str) -> std::result::Result<(T, T), String> {
    let number = |text: &str| text.trim().parse().ok();
    let numbers = text.split_once(separator).and_then(|(first, second)| number(first).zip(number(second)));
    numbers.ok_or_else(|| format!("expected two whole numbers, as in {example}"))
}

fn size(text: &str) -> std::result::Result<Target, String> {
    let (width, height) = pair(&text.replace(['X', '×'], "x"), "x", "640x480")?;
    let target = Target::new(width, height);
    target.validate().map(|()| target).map_err(|error| error.to_string())
}
