//! A material of an MTL file.

use std::path::{Path, PathBuf};

use hal6_api::glam::{Affine2, DVec3, Vec2, Vec3};
use hal6_api::{Address, Texture};

use super::statement::{self, Statement, uncommented};
use crate::finder::Finder;
use crate::model::{Coverage, Finish, Model, mipmap};
use crate::{Error, Result, disk};

/// The statements that exporters write, and that one pass of Direct3D 6 has no use for. They get no warning.
const UNUSED: &str = "ka ni tf kt km sharpness pr pm ps pc pcr aniso anisor bump decal disp norm refl map_aat \
                      map_ka map_ks map_ns map_kn map_tr map_bump map_disp map_refl map_opacity map_pr map_pm map_ps";

/// Those of a material's statements that matter.
#[derive(Default)]
pub struct Material {
    diffuse: Option<Vec3>,
    specular: Vec3,
    emissive: Vec3,
    power: f32,
    alpha: Option<f32>,
    /// Its illumination model has no highlight.
    matte: bool,
    map: Option<Map>,
    has_alpha_map: bool,
    has_emissive_map: bool,
}

/// An image, and the options before its name.
struct Map {
    path: PathBuf,
    clamp: bool,
    scale: Vec2,
    offset: Vec2,
}

impl Material {
    /// Takes a statement of the library at `path`.
    pub fn take(&mut self, statement: &Statement, path: &Path, finder: &Finder, model: &mut Model) -> Result<()> {
        let number = || statement.numbers(1..=1).map(|numbers| numbers[0] as f32);
        let color = || match statement.numbers(1..=4)?[..] {
            [grey] => Ok(Vec3::splat(grey as f32)),
            [r, g, b, ..] => Ok(DVec3::new(r, g, b).as_vec3()),
            _ => Err(Error::input("a colour has 1 or 3 numbers, not 2")),
        };
        let is_other_form = matches!(statement.words().next(), Some("spectral" | "xyz" | "-halo"));
        let keyword = statement.keyword.to_ascii_lowercase();
        let is_map = keyword.starts_with("map_") || ["bump", "decal", "disp", "norm", "refl"].contains(&&*keyword);
        let map = is_map.then(|| Map::parse(&statement.rest, finder, disk::folder_of(path)));
        model.files.extend(map.iter().map(|map| map.path.clone()));
        let is_not_finite = statement.words().any(|word| statement::number(word).is_some_and(f64::is_nan));
        let mut warn = |fault: &str| {
            model.warnings.once(&format!("{keyword} {fault}"), || {
                let (path, line, keyword) = (path.display(), statement.line, &statement.keyword);
                format!("{path}: line {line}: {keyword:?} {fault}; drawing without any such line")
            });
        };
        match keyword.as_str() {
            _ if UNUSED.split(' ').any(|unused| unused == keyword) => {}
            "map_kd" if statement.rest.is_empty() => warn("names no image"),
            _ if statement.rest.is_empty() => {}
            "map_kd" => self.map = map,
            "map_d" => self.has_alpha_map = true,
            "map_ke" => self.has_emissive_map = true,
            "kd" | "ks" | "ke" | "d" if is_other_form => {}
            "kd" | "ks" | "ke" | "ns" | "d" | "tr" | "illum" if is_not_finite => warn("is not finite"),
            "kd" => self.diffuse = Some(color().map(|color| color / super::white([color].into_iter()))?),
            "ks" => self.specular = color()?,
            "ke" => self.emissive = color()?,
            "ns" => self.power = number()?.max(0.0),
            "d" => self.alpha = Some(number()?),
            // Programs disagree on which end of it is opaque, and none means a wholly clear material.
            "tr" => self.alpha = self.alpha.or(Some(1.0 - number()?).filter(|&alpha| alpha > 0.0)),
            "illum" => self.matte = number()? < 2.0,
            _ => warn("is not a statement that hal6 reads"),
        }
        Ok(())
    }

    /// The finish of the faces at `location`, and what it does to their texture coordinates.
    pub fn finish(&self, has_uv: bool, location: &str, model: &mut Model) -> Result<(Finish, Affine2)> {
        let mut finish = Finish {
            specular: if self.matte { Vec3::ZERO } else { self.specular },
            power: self.power,
            // Without its map, an emissive colour meant for a few texels would cover the whole surface.
            emissive: if self.has_emissive_map { Vec3::ZERO } else { self.emissive },
            ..Finish::default()
        };
        let (mut diffuse, mut mapping) = (self.diffuse, Affine2::IDENTITY);
        if self.map.is_some() && !has_uv {
            model.warn_of_no_uv(location);
        }
        if let Some(map) = self.map.as_ref().filter(|_| has_uv) {
            let name = map.path.display().to_string();
            if let Some(has_alpha) = model.texture(&name, || mipmap::read(&map.path))?.map(Texture::has_alpha) {
                // Exporters that mean "the texture alone" leave the colour out, or write black.
                diffuse = diffuse.filter(|&color| color != Vec3::ZERO).or(Some(Vec3::ONE));
                mapping = Affine2::from_scale_angle_translation(map.scale, 0.0, map.offset);
                finish.texture = Some(name);
                finish.address = [if map.clamp { Address::Clamp } else { Address::Wrap }; 2];
                if has_alpha && self.has_alpha_map {
                    finish.coverage = Coverage::Cutout(0.5);
                }
            }
        }
        finish.color = diffuse.unwrap_or(finish.color.truncate()).extend(self.alpha.unwrap_or(1.0).min(1.0));
        if finish.color.w < 1.0 {
            finish.coverage = Coverage::Translucent;
        }
        Ok((finish, mapping))
    }
}

impl Map {
    /// Reads options such as `-s 2 2 1`, and then a name that may hold spaces.
    fn parse(mut text: &str, finder: &Finder, folder: &Path) -> Self {
        fn first_word(text: &str) -> Option<(&str, &str)> {
            text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
        }
        let (mut clamp, mut scale, mut offset) = (false, Vec2::ONE, Vec2::ZERO);
        while let Some((option, rest)) = first_word(text).filter(|(option, _)| option.starts_with('-')) {
            text = rest;
            let most = if ["-s", "-o", "-t"].contains(&option) { 3 } else { 1 + usize::from(option == "-mm") };
            for axis in 0..most {
                let Some((value, rest)) = first_word(text) else { break };
                match (option, value.parse::<f32>().ok().filter(|number| number.is_finite())) {
                    (_, None) if axis > 0 => break,
                    ("-clamp", _) => clamp = value == "on",
                    ("-s", Some(number)) if axis < 2 => scale[axis] = number,
                    ("-o", Some(number)) if axis < 2 => offset[axis] = number,
                    _ => {}
                }
                text = rest;
            }
        }
        Self { path: find(finder, folder, text), clamp, scale, offset }
    }
}

/// The file that a statement names. A `#` may be part of the name, or start a comment.
pub fn find(finder: &Finder, folder: &Path, name: &str) -> PathBuf {
    let [whole, bare] = [name, uncommented(name)].map(|name| name.trim_matches('"'));
    finder.search(folder, &[whole, bare]).unwrap_or_else(|| finder.locate(folder, bare))
}
