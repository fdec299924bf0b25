//! Finds the kinds of change that a scene of several frames makes, for the record of coverage.

use std::collections::BTreeSet;

use hal6_scene::{Command, Scene};

/// The fewest vertices that a buffer has for each one that is drawn, to count as sparsely used.
const SPARSE: usize = 4;

/// For each command of a checked scene, each kind of change and whether it is one. A draw counts for what is bound, live or not.
pub fn kinds(scene: &Scene) -> Vec<[(&'static str, bool); 22]> {
    let (mut bound, mut used, mut copied) = (vec![None; hal6_api::MAX_STAGES], BTreeSet::new(), BTreeSet::new());
    let (mut drawn, mut clear, mut presents) = (BTreeSet::new(), None::<hal6_api::Clear>, 0);
    let odd = |name: &String| !scene.textures[name].is_power_of_two();
    let mut all = Vec::new();
    for command in &scene.commands {
        use Command::*;
        let changed = match command {
            UpdateTexture { texture, .. } | Palette { texture, .. } | CopyToTexture { texture, .. } => Some(texture),
            ColorKey(texture, _) => Some(texture),
            _ => None,
        };
        let stretch = match command {
            Blit { texture, source, to, .. } => {
                let width = source.map_or(scene.textures[texture].width(), |source| source.width);
                Some(to.width.cmp(&width))
            }
            _ => None,
        };
        let is_sparse = |name: &String| {
            let mesh = &scene.meshes[name];
            mesh.indices.as_ref().is_some_and(|indices| SPARSE * indices.len() <= mesh.vertices.len())
        };
        let ends_later_frame = matches!(command, Present) && presents > 0;
        all.push([
            ("update", matches!(command, UpdateTexture { .. })),
            ("update of a mip level", matches!(command, UpdateTexture { level: 1.., .. })),
            ("update of DXT", changed.is_some_and(|name| scene.textures[name].format().is_compressed())),
            ("update after a copy", matches!(command, UpdateTexture { texture, .. } if copied.contains(texture))),
            ("update from a copy", matches!(command, UpdateTexture { from, .. } if copied.contains(from))),
            ("palette", matches!(command, Palette { .. })),
            ("new key", matches!(command, ColorKey(_, Some(_)))),
            ("key removed", matches!(command, ColorKey(_, None))),
            ("texture changed after use", changed.is_some_and(|name| used.contains(name))),
            ("vertices changed after use", matches!(command, UpdateVertices { mesh, .. } if drawn.contains(mesh))),
            ("sparse indices", matches!(command, Draw(name, _) if is_sparse(name))),
            ("preload", matches!(command, PreloadTexture(_) | PreloadMesh(_))),
            ("plain blit", stretch.is_some_and(|order| order.is_eq())),
            ("magnifying blit", stretch.is_some_and(|order| order.is_gt())),
            ("minifying blit", stretch.is_some_and(|order| order.is_lt())),
            ("keyed blit", matches!(command, Blit { keyed: true, .. })),
            ("copy to an odd column", matches!(command, CopyToTexture { x, .. } if x % 2 == 1)),
            ("odd sides drawn", matches!(command, Draw(..)) && bound.iter().flatten().copied().any(odd)),
            ("odd sides changed", changed.is_some_and(odd)),
            ("further target", matches!(command, SelectTarget(Some(_)))),
            ("frame with no clear", ends_later_frame && clear.is_none()),
            ("frame with no colour clear", ends_later_frame && clear.is_some_and(|clear| clear.color.is_none())),
        ]);
        match command {
            Texture(stage, name) => bound[*stage] = name.as_ref(),
            Draw(mesh, _) => {
                drawn.insert(mesh);
                used.extend(bound.iter().flatten().copied());
            }
            Blit { texture, .. } => used.extend([texture]),
            CopyToTexture { texture, .. } => copied.extend([texture]),
            Clear(new) => clear = clear.filter(|old| old.color.is_some()).or(Some(*new)),
            Present => {
                (clear, presents) = (None, presents + 1);
                used.clear();
                drawn.clear();
            }
            _ => {}
        }
    }
    all
}
