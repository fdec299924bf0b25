//! The materials that an OBJ file can use: finds its MTL files, and a material in them by name.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use hal6_api::glam::Affine2;

use super::mtl::{Material, find};
use super::statement::{statements, uncommented};
use crate::finder::Finder;
use crate::limits::Budget;
use crate::model::{Finish, Model};
use crate::names::NameIndex;
use crate::{Result, disk};

/// The materials of every library that a file names.
#[derive(Default)]
pub struct Library {
    materials: BTreeMap<String, Material>,
    /// Their names, without comments. It is made at the first look-up, which comes after the last library.
    index: OnceCell<NameIndex<String>>,
    files: HashSet<PathBuf>,
    /// A warning has said that a library could not be read.
    is_incomplete: bool,
    finder: Finder,
    budget: Budget,
}

impl Library {
    /// Reads what follows `mtllib` in the file at `obj`: one name, which may hold spaces, or several.
    pub fn add(&mut self, names: &str, obj: &Path, model: &mut Model) -> Result<()> {
        let folder = disk::folder_of(obj);
        let several = || uncommented(names).split_whitespace();
        self.budget.add_named_files(several().count())?;
        let whole = find(&self.finder, folder, names);
        let several: Vec<_> = several().map(|name| find(&self.finder, folder, name)).collect();
        let paths = if whole.is_file() || !several.iter().any(|path| path.is_file()) { vec![whole] } else { several };
        // A model is often renamed along with its library, and still names the old one.
        let namesake = self.finder.locate(folder, &format!("{}.mtl", obj.file_stem().unwrap_or_default().display()));
        for mut path in paths {
            if !self.files.insert(path.clone()) {
                continue;
            }
            let mut bytes = disk::read(&path);
            if let Err(error) = &bytes
                && namesake.is_file()
                && self.files.insert(namesake.clone())
            {
                model.warnings.push(format!("{error}; using {}", namesake.display()));
                (path, bytes) = (namesake.clone(), disk::read(&namesake));
            }
            match bytes {
                Ok(bytes) => self.parse(&bytes, &path, model).map_err(|error| error.in_file(&path))?,
                Err(error) => {
                    model.warnings.push(format!("{error}; drawing without its materials"));
                    self.is_incomplete = true;
                }
            }
        }
        Ok(())
    }

    fn parse(&mut self, bytes: &[u8], path: &Path, model: &mut Model) -> Result<()> {
        model.files.push(path.into());
        let mut materials: Vec<(String, Material)> = Vec::new();
        for statement in statements(&disk::text(bytes)) {
            let taken = if statement.keyword.eq_ignore_ascii_case("newmtl") {
                materials.push((statement.rest.clone(), Material::default()));
                self.budget.add_material()
            } else if let Some((_, material)) = materials.last_mut() {
                let named = model.files.len();
                let taken = material.take(&statement, path, &self.finder, model);
                taken.and_then(|()| self.budget.add_named_files(model.files.len() - named))
            } else {
                model.warnings.once("no newmtl", || {
                    let (path, line, keyword) = (path.display(), statement.line, &statement.keyword);
                    format!("{path}: line {line}: {keyword:?} comes before any \"newmtl\"; drawing without it")
                });
                Ok(())
            };
            taken.map_err(|error| statement.blame(error))?;
        }
        self.materials.extend(materials);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.materials.is_empty()
    }

    /// The material of this name, or else of the same but for case and comments, and what it does to texture
    /// coordinates. Its texture is loaded into the model if the faces at `location` have coordinates.
    pub fn finish(&self, name: &str, has_uv: bool, location: &str, model: &mut Model) -> Result<(Finish, Affine2)> {
        if let Some(material) = self.materials.get(name) {
            return material.finish(has_uv, location, model);
        }
        let names = self.materials.keys().map(|name| (uncommented(name), name.clone()));
        let alike = self.index.get_or_init(|| names.collect()).get(uncommented(name));
        if let [only] = alike {
            return self.materials[only].finish(has_uv, location, model);
        }
        // Blender writes "(null)" for no material.
        let is_expected = ["", "(null)"].contains(&name) || (self.is_incomplete && self.is_empty());
        if !is_expected {
            model.warnings.once(&format!("material {name}"), || {
                let fault = match alike {
                    [one, other, ..] => format!("{name:?} could be the material {one:?} or {other:?}"),
                    _ if self.files.is_empty() => format!("no \"mtllib\" names a library for the material {name:?}"),
                    _ => format!("no library has the material {name:?}"),
                };
                format!("{fault}; drawing without it")
            });
        }
        Ok((Finish::default(), Affine2::IDENTITY))
    }
}
