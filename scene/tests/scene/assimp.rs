//! Real files: every OBJ and glTF model in Debian's `assimp-testmodels` package.

use std::path::{Path, PathBuf};

use hal6_scene::{Recorder, Scene};

use crate::support::*;

const MODELS: &str = "/usr/share/assimp/models";

/// The end of each refused file's path, and a part of its message. Every other file draws.
const REFUSED: [(&str, &str); 17] = [
    ("number_formats.obj", "line 11: \"3.1+e2\" is not a finite number"),
    ("invalid/empty.obj", "the file is empty"),
    ("invalid/malformed.obj", "line 23: index 12 is out of range"),
    ("invalid/malformed2.obj", "line 23: this \"f\" names no vertex"),
    ("AllIndicesOutOfRange.gltf", "index 65535 is out of range"),
    ("IndexOutOfRange.gltf", "index 255 is out of range"),
    ("MissingBin/BoxTextured.gltf", "BoxTextured0.bin: cannot read the file"),
    ("RecursiveNodes.gltf", "its own ancestor"),
    ("sceneWrongType.gltf", "scene: invalid type"),
    ("NoScene.gltf", "scene: index out of bounds"),
    ("SceneWithoutNodes.gltf", "nothing to draw"),
    ("draco/2CylinderEngine.gltf", "KHR_draco_mesh_compression"),
    ("badArray.gltf", "meshes[0].primitives: invalid type"),
    ("badExtension.gltf", "invalid type"),
    ("badNumber.gltf", "invalid type"),
    ("badObject.gltf", "invalid type"),
    ("badUint.gltf", "baseColorTexture.index: invalid"),
];

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("these tests need the package assimp-testmodels");
    let is_model = |path: &PathBuf| ["obj", "gltf", "glb"].iter().any(|kind| path.extension() == Some(kind.as_ref()));
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { models_in(&path) } else { vec![path] }).filter(is_model).collect()
}

#[test]
fn ordinary_models_draw_and_broken_ones_say_why() {
    let models = models_in(Path::new(MODELS));
    assert!(models.len() > 60);
    for path in models {
        match (Scene::load(&path), REFUSED.iter().find(|(name, _)| path.ends_with(name))) {
            (Ok(scene), None) => {
                let mut recorder = Recorder::new(Checker::default());
                scene.play(&mut recorder).unwrap();
                assert_eq!(recorder.scene().unwrap().meshes.len(), scene.meshes.len());
                // Each triangle of this one has an infinite corner.
                assert_eq!(recorder.into_inner().primitives == 0, path.ends_with("BoxWithInfinites.glb"), "{path:?}");
            }
            (Err(error), Some((_, cause))) => assert!(error.to_string().contains(cause), "{error}"),
            (loaded, _) => panic!("{path:?} gave {:?}", loaded.err()),
        }
    }
}

#[test]
fn the_spider_has_all_its_faces_and_textures() {
    let path = format!("{MODELS}/OBJ/spider.obj");
    let faces = std::fs::read_to_string(&path).unwrap().lines().filter(|line| line.starts_with("f ")).count();
    let scene = Scene::load(&path).unwrap();
    assert_eq!((played(&scene).primitives, scene.textures.len(), scene.warnings().len()), (faces, 4, 0));
}
