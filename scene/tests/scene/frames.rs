//! Version 2 files: their defaults, their errors, and the version that is written.

use hal6_api::{Color, Rect};
use hal6_scene::{Command, Scene};

use crate::support::*;

const RESOURCES: &str = r#""width": 8, "height": 8,
    "textures": {
        "t": {"format": "R3G3B2", "width": 3, "height": 1, "data": ["AQID"]},
        "p": {"format": "P8", "width": 1, "height": 1, "palette": [], "data": ["AA=="]}},
    "meshes": {"m": {"primitive": "POINTLIST", "vertices": [{"position": [0, 0, 0]}]}}"#;

fn read(commands: &str) -> Result<Scene, String> {
    let targets = r#""targets": {"small": {"width": 2, "height": 2, "format": "R5G6B5"}}"#;
    let text = format!(r#"{{"version": 2, {RESOURCES}, {targets}, "commands": [{commands}]}}"#);
    Scene::from_json(&text, "").map_err(|error| error.to_string())
}

#[test]
fn entries_that_are_left_out_have_their_defaults() {
    let scene = read(
        r#"{"present": {}}, {"update_texture": {"texture": "t", "from": "T"}},
        {"palette": {"texture": "p", "colors": ["0xff102030"]}}, {"blit": {"texture": "t", "to": [1, 2, 3, 4]}},
        {"copy_to_texture": {"texture": "t", "source": [5, 6, 2, 1]}}, {"color_key": {"texture": "t", "raw": null}}"#,
    );
    let expected = [
        Command::Present,
        Command::UpdateTexture { texture: "t".into(), from: "t".into(), level: 0, x: 0, y: 0 },
        Command::Palette { texture: "p".into(), first: 0, colors: vec![Color(0xff10_2030)] },
        Command::blit("t", Rect::new(1, 2, 3, 4)),
        Command::CopyToTexture { texture: "t".into(), source: Rect::new(5, 6, 2, 1), x: 0, y: 0 },
        Command::ColorKey("t".into(), None),
    ];
    assert_eq!(scene.unwrap().commands, expected);
}

#[test]
fn bad_commands_name_their_place() {
    let cases = [
        (r#"{"present": {"vsync": true}}"#, r#"[0].present.vsync: unknown key "vsync"; this object takes none"#),
        (r#"{"update_texture": {"texture": "t", "from": "p"}}"#, "[0].update_texture: the texture's format is R3G3B2"),
        (r#"{"update_texture": {"texture": "t", "from": "t", "x": 1}}"#, "[0].update_texture: the 3x1 rectangle at"),
        (r#"{"update_texture": {"texture": "t", "from": "t", "level": 1}}"#, "[0].update_texture: the mip level is 1"),
        (r#"{"update_texture": {"texture": "t", "from": "q"}}"#, r#"[0].update_texture.from: unknown texture "q""#),
        (r#"{"palette": {"texture": "t", "colors": []}}"#, "[0].palette: the texture's format is R3G3B2, which has no"),
        (r#"{"palette": {"texture": "p", "first": 256, "colors": [0]}}"#, "[0].palette: the end of the palette"),
        (r#"{"color_key": {"texture": "t", "raw": 256}}"#, "[0].color_key: the colour key 0x100 is wider"),
        (r#"{"blit": {"texture": "t", "to": [0, 0, 1]}}"#, "[0].blit.to: expected a list of 4"),
        (r#"{"blit": {"texture": "t", "to": [-1, 0, 1, 1]}}"#, "[0].blit.to[0]: expected a whole number"),
        (r#"{"blit": {"texture": "t", "to": [0, 0, 0, 1]}}"#, "[0].blit: the 0x1 rectangle at (0, 0) is empty"),
        (r#"{"blit": {"texture": "t", "to": [0, 0, 1, 1], "key": true}}"#, "[0].blit: the blit is keyed, but"),
        (
            r#"{"select_target": "small"}, {"blit": {"texture": "t", "to": [0, 0, 3, 1]}}"#,
            "[1].blit: the 3x1 rectangle at (0, 0) reaches beyond the 2x2 target",
        ),
        (
            r#"{"copy_to_texture": {"texture": "p", "source": [0, 0, 1, 1]}}"#,
            "[0].copy_to_texture: the texture's format",
        ),
        (r#"{"copy_to_texture": {"texture": "t", "source": [4294967295, 0, 1, 1]}}"#, "[0].copy_to_texture: the 1x1"),
        (r#"{"update_vertices": {"mesh": "m", "vertices": []}}"#, "[0].update_vertices: the update has no vertices"),
        (
            r#"{"update_vertices": {"mesh": "m", "first": 1, "vertices": [{"position": [0, 0, 0]}]}}"#,
            "[0].update_vertices: the end of the vertices updated is 2",
        ),
        (r#"{"preload": {}}"#, "[0].preload: a preload has exactly one of"),
        (r#"{"select_target": "big"}"#, r#"[0].select_target: unknown target "big""#),
        (r#"{"stage": {"index": 0, "texture": "t"}}, {"draw": {"mesh": "m"}}"#, "[1].draw: stage 0 has a 3x1 texture"),
    ];
    for (commands, message) in cases {
        let found = read(commands).unwrap_err();
        assert!(found.starts_with(&format!("commands{message}")), "{found}");
    }
}

#[test]
fn version_1_has_none_of_this() {
    let refusal = |text: String| Scene::from_json(&text, "").unwrap_err().to_string();
    assert_eq!(
        refusal(scene_with(r#""commands": [{"present": {}}]"#)),
        r#"commands[0].present: this command needs "version": 2, but the file is of version 1"#
    );
    assert!(refusal(scene_with(r#""targets": {}, "commands": []"#)).starts_with("targets: further targets need"));
    assert!(refusal(r#"{"version": 3}"#.into()).starts_with("version: this hal6 reads versions 1 to 2"));
}

#[test]
fn further_targets_have_a_limit() {
    let mut scene = read("").unwrap();
    scene.targets.extend((0..4).map(|number| (format!("z{number}"), hal6_api::Target::new(2048, 2048))));
    assert!(scene.validate().unwrap_err().to_string().starts_with("targets.z3: the scene is past the limit"));
}

#[test]
fn the_oldest_version_that_holds_a_scene_is_written() {
    let mut scene = read(r#"{"draw": {"mesh": "m"}}, {"present": {}}, {"select_target": "small"}"#).unwrap();
    assert!(scene.end_after_frame(2).unwrap_err().to_string().starts_with("there is no frame 2"));
    scene.end_after_frame(1).unwrap();
    assert_eq!(scene.place_of(1), "commands[1].present");
    scene.remove_unused();
    assert!(scene.to_json().unwrap().contains(r#""version": 2"#));
    scene.commands.pop();
    let text = scene.to_json().unwrap();
    assert!(text.contains(r#""version": 1"#) && !text.contains("targets"), "{text}");
}

#[test]
fn the_manual_s_frames_load() {
    let manual = std::fs::read_to_string("../docs/scene-files.md").unwrap();
    let example = manual.split("```json").nth(2).unwrap().split("```").next().unwrap();
    assert_eq!(Scene::from_json(example, "").unwrap().frame_count(), 2);
}
