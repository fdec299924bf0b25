//! What the commands do with files, on the golden model.

use std::fs::File;

use crate::support::*;

#[test]
fn a_scene_is_drawn_at_the_size_asked_for() {
    let folder = Folder::new();
    let printed = folder.run("render scene.json -o out.png --device golden --size 32X24");
    assert_eq!((printed.out.as_str(), printed.error.as_str()), ("", ""));
    let picture = folder.picture("out.png");
    assert_eq!((picture.size, picture.at(20, 4), picture.at(20, 20)), ((32, 24), SAIL, BACKGROUND));
    assert_eq!(folder.list("."), ["out.png", "scene.json"]);
}

#[test]
fn a_model_is_drawn_with_a_warning_for_what_is_missing() {
    let folder = Folder::new();
    folder.write("model.obj", OBJ);
    let printed = folder.run("render model.obj -o out.png --device golden");
    assert_contains(&printed.error, "warning: model.obj: ");
    assert_contains(&printed.error, "lost.mtl");
    let picture = folder.picture("out.png");
    assert_ne!(picture.at(160, 130), picture.at(0, 0));
}

#[test]
fn a_turntable_goes_once_round() {
    let folder = Folder::new();
    folder.run("render scene.json -o still.png --device golden");
    folder.run("render scene.json -o turn.png --device golden --frames 2");
    let frames = folder.frames("turn.png");
    assert_eq!((frames.len(), &frames[0]), (2, &folder.picture("still.png")));
    // From behind, the triangle is culled.
    assert_eq!([frames[1].at(2, 2), frames[1].at(13, 2)], [BACKGROUND; 2]);

    folder.run("render scene.json -o turn.GIF --device golden --frames 3");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(folder.path("turn.GIF")).unwrap()).unwrap();
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    assert_eq!((frames.len(), &frames[0].buffer[..3]), (3, &SAIL[..]));
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("old.png", "old");
    std::fs::set_permissions(folder.path("old.png"), PermissionsExt::from_mode(0o600)).unwrap();
    for real in ["old.png", "new.png"] {
        let link = format!("to-{real}");
        symlink(real, folder.path(&link)).unwrap();
        folder.run(&format!("render scene.json -o {link} --device golden"));
        assert!(folder.path(&link).is_symlink());
        assert_eq!(folder.picture(real).at(2, 2), SAIL);
    }
    assert_eq!(folder.path("old.png").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
