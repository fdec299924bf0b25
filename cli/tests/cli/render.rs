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
fn an_output_that_is_a_link_stays_one() {
    let folder = Folder::new();
    folder.write("real.png", "old");
    std::os::unix::fs::symlink("real.png", folder.path("link.png")).unwrap();
    folder.run("render scene.json -o link.png --device golden");
    assert!(folder.path("link.png").is_symlink());
    assert_eq!(folder.picture("real.png").at(2, 2), SAIL);
}
