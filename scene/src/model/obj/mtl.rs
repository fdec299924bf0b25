//! The MTL files that hold an OBJ file's materials.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use hal6_api::glam::{Affine2, DVec3, Vec2, Vec3};
use hal6_api::{Address, Texture};

use super::statement::{Statement, statements, uncommented};
use crate::model::{Coverage, Finish, Model, mipmap};
use crate::{Error, Result, dds, disk};

/// The materials of every library that a file names.
#[derive(Default)]
pub struct Library {
    materials: BTreeMap<String, Material>,
    files: HashSet<PathBuf>,
}

/// Those of a material's statements that matter.
#[derive(Default)]
struct Material {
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

impl Library {
    /// Reads what follows `mtllib` in the file at `obj`: one name, which may hold spaces, or several.
    pub fn add(&mut self, names: &str, obj: &Path, model: &mut Model) -> Result<()> {
        let folder = disk::folder_of(obj);
        let whole = find(folder, names);
        let several: Vec<_> = uncommented(names).split_whitespace().map(|name| find(folder, name)).collect();
        let paths = if whole.is_file() || !several.iter().any(|path| path.is_file()) { vec![whole] } else { several };
        // A model is often renamed along with its library, and still names the old one.
        let namesake = disk::locate(folder, &format!("{}.mtl", obj.file_stem().unwrap_or_default().display()));
        for path in paths {
            if self.files.insert(path.clone()) {
                match disk::read(&path) {
                    Ok(bytes) => self.parse(&bytes, &path, model)?,
                    Err(error) if namesake.is_file() && self.files.insert(namesake.clone()) => {
                        model.warnings.push(format!("{error}; using {}", namesake.display()));
                        self.parse(&disk::read(&namesake)?, &namesake, model)?;
                    }
                    Err(error) => model.warnings.push(format!("{error}; drawing without its materials")),
                }
            }
        }
        Ok(())
    }

    fn parse(&mut self, bytes: &[u8], path: &Path, model: &mut Model) -> Result<()> {
        model.files.push(path.into());
        let mut materials: Vec<(String, Material)> = Vec::new();
        for statement in statements(&disk::text(bytes)) {
            if statement.keyword.eq_ignore_ascii_case("newmtl") {
                materials.push((statement.rest, Material::default()));
            } else if let Some((_, material)) = materials.last_mut() {
                let taken = material.take(&statement, disk::folder_of(path), model);
                taken.map_err(|error| statement.blame(error).in_file(path))?;
            }
        }
        self.materials.extend(materials);
        Ok(())
    }

    /// The material of this name, or else of the same but for case and comments, and what it does to texture
    /// coordinates. Its texture is loaded into the model if the mesh `has_uv`.
    pub fn finish(&self, name: &str, has_uv: bool, model: &mut Model) -> Result<(Finish, Affine2)> {
        if let Some(material) = self.materials.get(name) {
            return material.finish(has_uv, model);
        }
        let mut alike = self.materials.iter().filter(|(known, _)| disk::alike(uncommented(known), uncommented(name)));
        let fault = match (alike.next(), alike.next()) {
            (Some((_, material)), None) => return material.finish(has_uv, model),
            (Some((one, _)), Some((other, _))) => format!("{name:?} could be the material {one:?} or {other:?}"),
            (None, _) => format!("no library has the material {name:?}"),
        };
        // Blender writes "(null)" for no material.
        if !self.materials.is_empty() && !["", "(null)"].contains(&name) {
            model.warn_once(&format!("material {name}"), || format!("{fault}; drawing without it"));
        }
        Ok((Finish::default(), Affine2::IDENTITY))
    }
}

impl Material {
    fn take(&mut self, statement: &Statement, folder: &Path, model: &mut Model) -> Result<()> {
        let number = || statement.numbers(1..=1).map(|numbers| numbers[0] as f32);
        let color = || match statement.numbers(1..=4)?[..] {
            [grey] => Ok(Vec3::splat(grey as f32)),
            [r, g, b, ..] => Ok(DVec3::new(r, g, b).as_vec3()),
            _ => Err(Error::input("a colour has 1 or 3 numbers, not 2")),
        };
        let is_other_form = matches!(statement.words().next(), Some("spectral" | "xyz" | "-halo"));
        let keyword = statement.keyword.to_ascii_lowercase();
        let is_map = keyword.starts_with("map_") || ["bump", "decal", "disp", "norm", "refl"].contains(&&*keyword);
        let map = is_map.then(|| Map::parse(&statement.rest, folder));
        model.files.extend(map.iter().map(|map| map.path.clone()));
        match keyword.as_str() {
            _ if statement.rest.is_empty() => {}
            "map_kd" => self.map = map,
            "map_d" => self.has_alpha_map = true,
            "map_ke" => self.has_emissive_map = true,
            _ if is_other_form => {}
            "kd" => self.diffuse = Some(color().map(|color| color / super::white([color].into_iter()))?),
            "ks" => self.specular = color()?,
            "ke" => self.emissive = color()?,
            "ns" => self.power = number()?.max(0.0),
            "d" => self.alpha = Some(number()?),
            // Programs disagree on which end of it is opaque, and none means a wholly clear material.
            "tr" => self.alpha = self.alpha.or(Some(1.0 - number()?).filter(|&alpha| alpha > 0.0)),
            "illum" => self.matte = number()? < 2.0,
            _ => {}
        }
        Ok(())
    }

    fn finish(&self, has_uv: bool, model: &mut Model) -> Result<(Finish, Affine2)> {
        let mut finish = Finish {
            specular: if self.matte { Vec3::ZERO } else { self.specular },
            power: self.power,
            // Without its map, a glow meant for a few texels would cover the whole surface.
            emissive: if self.has_emissive_map { Vec3::ZERO } else { self.emissive },
            ..Finish::default()
        };
        let (mut diffuse, mut mapping) = (self.diffuse, Affine2::IDENTITY);
        if let Some(map) = self.map.as_ref().filter(|_| has_uv) {
            let name = map.path.display().to_string();
            if let Some(has_alpha) = model.texture(&name, || map.load())?.map(Texture::has_alpha) {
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
    fn parse(mut text: &str, folder: &Path) -> Self {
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
        Self { path: find(folder, text), clamp, scale, offset }
    }

    fn load(&self) -> Result<Texture> {
        if disk::has_extension(&self.path, "dds") {
            return dds::read(&self.path);
        }
        mipmap::texture(&disk::read_image(&self.path)?)
    }
}

/// Exporters often write the path on the artist's machine, while the file lies beside the model. A `#` may
/// be part of the name, or start a comment.
fn find(folder: &Path, name: &str) -> PathBuf {
    let [whole, bare] = [name, uncommented(name)].map(|name| name.trim_matches('"'));
    let names = [whole, bare].into_iter().flat_map(|name| [name, name.rsplit(['/', '\\']).next().unwrap_or(name)]);
    let mut paths = names.map(|name| disk::locate(folder, name));
    paths.find(|path| path.is_file()).unwrap_or_else(|| disk::locate(folder, bare))
}
