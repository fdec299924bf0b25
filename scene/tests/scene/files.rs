//! What scene files mean, and that saving keeps it.

use hal6_api::glam::{Mat4, Vec3};
use hal6_api::*;
use hal6_scene::{Command, Recorder, Scene};

use crate::support::*;

fn state_after(commands: &str) -> State {
    let scene = Scene::from_json(&scene_with(&format!(r#""commands": [{commands}]"#)), "").unwrap();
    assert_saves(&scene);
    played(&scene).state.unwrap()
}

fn assert_saves(scene: &Scene) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    scene.save(&path).unwrap();
    assert!(Scene::load(&path).unwrap() == *scene);
}

fn texture(keys: &str, file: (&str, &[u8])) -> Texture {
    let text = scene_with(&format!(r#""textures": {{"t": {{{keys}}}}}, "commands": []"#));
    load(&[("a.json", text.as_bytes()), file]).unwrap().textures["t"].clone()
}

#[test]
fn every_reference_scene_saves_and_records_as_itself() {
    let tolerances: serde_json::Value =
        serde_json::from_slice(&std::fs::read("../scenes/reference/tolerances.json").unwrap()).unwrap();
    let names = tolerances.as_object().unwrap().keys();
    assert_eq!(names.len(), 30);
    for name in names {
        let scene = reference(name);
        assert_saves(&scene);
        let mut recorder = Recorder::new(Checker::default());
        scene.play(&mut recorder).unwrap();
        let recorded = recorder.scene().unwrap();
        assert!(recorded.commands.len() >= scene.commands.len());
        for pair in scene.commands.iter().zip(&recorded.commands) {
            match pair {
                (Command::Draw(a, flags), Command::Draw(b, same)) => {
                    assert!(scene.meshes[a] == recorded.meshes[b] && flags == same)
                }
                (Command::Texture(stage, Some(a)), Command::Texture(same, Some(b))) => {
                    assert!(scene.textures[a] == recorded.textures[b] && stage == same);
                }
                (a, b) => assert_eq!(a, b),
            }
        }
    }
}

#[test]
fn entries_apply_in_the_order_written() {
    let stage =
        state_after(r#"{"stage": {"ADDRESSU": "MIRROR", "ADDRESS": "CLAMP", "ADDRESSV": "BORDER", "index": 2}}"#)
            .stages[2];
    assert_eq!((stage.address_u, stage.address_v), (Address::Clamp, Address::Border));
    let state = state_after(r#"{"render_state": {"WRAPU": true, "WRAP0": "V", "ZFUNC": "LESS", "ZFUNC": "NEVER"}}"#);
    assert_eq!((state.wrap[0], state.z_func), (Wrap { u: false, v: true }, Compare::Never));
}

#[test]
fn values_mean_what_the_sdk_says() {
    let state = state_after(
        r#"{"render_state": {"ZENABLE": "USEW", "LINEPATTERN": "0xf0f00003", "STIPPLEPATTERN07": 5, "WRAP7": 3, "PIXELORDER": "BLENDFIRST"}},
        {"stage": {"index": 1, "COLORARG2": "ALPHAREPLICATE | fbuffer|COMPLEMENT", "BUMPENVMAT01": 0.5}},
        {"transform": {"WORLD": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [6, 7, 8, 1]]}},
        {"viewport": {"x": 1, "y": 2, "width": 3, "height": 4, "max_z": 0.5}},
        {"material": {"diffuse": [1, 0, 0]}},
        {"lights": [{"type": "POINT", "color": [1, 1, 0], "position": [0, 2, 0]}]}"#,
    );
    assert_eq!((state.z_enable, state.pixel_order), (DepthBuffer::W, PixelOrder::BlendFirst));
    assert_eq!(state.line_pattern, LinePattern { repeat: 3, pattern: 0xf0f0 });
    assert_eq!((state.stipple_pattern[7], state.wrap[7]), (5, Wrap { u: true, v: true }));
    assert_eq!((state.stages[1].color.arg2.bits(), state.stages[1].bump_matrix[0][1]), (0x36, 0.5));
    assert_eq!(state.world, Mat4::from_translation(Vec3::new(6.0, 7.0, 8.0)));
    assert_eq!(state.viewport, Viewport { max_z: 0.5, ..Viewport::new(1, 2, 3, 4) });
    assert_eq!(state.material.unwrap().diffuse.to_array(), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(state.lights, [Light::point([1.0, 1.0, 0.0], [0.0, 2.0, 0.0])]);
}

#[test]
fn letter_case_line_ends_and_byte_order_marks_change_nothing() {
    let clean = scene_with(
        "\n\"meshes\": {\"dot\": {\"primitive\": \"POINTLIST\", \"vertices\": [{\"position\": [1, 2, 3], \"diffuse\": \"0xffaabbcc\"}]}},\n\
        \"commands\": [{\"render_state\": {\"ZFUNC\": \"LESS\"}},\n{\"draw\": {\"mesh\": \"dot\"}}]",
    );
    let shouted = format!("\u{feff}{}", clean.to_uppercase().replace('\n', "\r\n").replacen("DOT", "dot", 1));
    let utf16: Vec<u8> = shouted.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = load(&[("a.json", clean.as_bytes())]).unwrap();
    for bytes in [shouted.as_bytes(), clean.to_lowercase().as_bytes(), &utf16] {
        assert_eq!(load(&[("A.JSON", bytes)]).unwrap(), expected);
    }
}

#[test]
fn images_are_packed_and_keyed_in_the_format() {
    let image = png(2, 1, |x, _| [[0xff, 0x07, 0x80, 0xff], [0, 0xff, 0, 0x7f]][x as usize]);
    let keyed =
        texture(r#""file": "Sub\\WALL.png", "format": "R5G6B5", "color_key": "0xff00ff00""#, ("sub/wall.png", &image));
    assert_eq!((&keyed.levels()[0][..], keyed.color_key()), (&[0x30, 0xf8, 0xe0, 0x07][..], Some(0x07e0)));

    let indexed = texture(r#""file": "a.png", "format": "P8", "color_key": "0x7f00ff00""#, ("a.png", &image));
    assert_eq!((&indexed.levels()[0][..], indexed.color_key(), indexed.has_alpha()), (&[0, 1][..], Some(1), true));
    assert_eq!(indexed.palette().unwrap().colors()[0], Color(0xffff_0780));
}

#[test]
fn dds_files_bring_their_format_and_levels() {
    use ddsfile::{D3DFormat as D, Dds, NewD3dParams};
    let formats = [
        (D::DXT1, Format::Dxt1),
        (D::DXT4, Format::Dxt4),
        (D::R5G6B5, Format::R5G6B5),
        (D::A8R8G8B8, Format::A8R8G8B8),
    ];
    for (stored, format) in formats {
        let shape =
            NewD3dParams { width: 16, height: 4, depth: None, format: stored, mipmap_levels: Some(5), caps2: None };
        let mut dds = Dds::new_d3d(shape).unwrap();
        let sizes = [(16, 4), (8, 2), (4, 1), (2, 1), (1, 1)];
        let levels: Vec<_> = sizes
            .into_iter()
            .zip(1..)
            .map(|((width, height), fill)| vec![fill; format.level_bytes(width, height)])
            .collect();
        dds.data = levels.concat();
        let mut bytes = Vec::new();
        dds.write(&mut bytes).unwrap();
        assert_eq!(texture(r#""file": "a.DDS""#, ("a.DDS", &bytes)), Texture::new(format, 16, 4, levels).unwrap());

        let text = scene_with(r#""textures": {"t": {"file": "a.dds"}}, "commands": []"#);
        let cut = load(&[("a.json", text.as_bytes()), ("a.dds", &bytes[..bytes.len() - 1])]);
        assert_eq!(cut.unwrap_err(), "a.json: textures.t.file: a.dds: the file ends inside mip level 4");
    }
}

#[test]
fn every_format_and_awkward_number_is_saved_exactly() {
    let mut scene = Scene::new(Target { format: TargetFormat::R5G6B5, ..Target::new(3, 5) });
    scene.description = "a \"quoted\"\nline".into();
    for &format in Format::ALL {
        let level = |side| (0..format.level_bytes(side, side)).map(|byte| (byte * 37) as u8).collect();
        let levels = vec![level(8), level(4), level(2)];
        let palette = Palette::new(std::array::from_fn(|index| Color(index as u32 * 0x0101_0101)), false);
        let texture = if format == Format::P8 {
            Texture::palettized(palette, 8, 8, levels)
        } else {
            Texture::new(format, 8, 8, levels)
        }
        .unwrap();
        scene.textures.insert(format.to_string(), texture.clone().with_color_key(37).unwrap_or(texture));
    }
    let spread = (0..0x7f80_0000).step_by(1_000_003).map(f32::from_bits);
    for number in spread.chain([f32::MAX, f32::MIN, 7.038531e-26]) {
        scene.commands.push(Command::Set(Change::Light(LightState::FogEnd(number))));
    }
    scene.commands.push(Command::Set(Change::Material(None)));
    assert_saves(&scene);
}

#[test]
fn a_refused_save_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.json");
    std::fs::write(&path, "old").unwrap();
    let mut scene = Scene::new(Target::new(1, 1));
    scene.commands.push(Command::Set(Change::Light(LightState::FogEnd(f32::NAN))));
    assert!(scene.save(&path).unwrap_err().to_string().starts_with("commands[0]: FOGEND"));
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
}

#[test]
fn a_recording_keeps_what_was_accepted_and_unbinds_what_was_destroyed() {
    let mut recorder = Recorder::<Box<dyn Device>>::new(Box::new(Checker::default()));
    let texture = recorder.create_texture(&Texture::new(Format::L8, 1, 1, vec![vec![9]]).unwrap()).unwrap();
    recorder.set_target(Target::new(4, 4)).unwrap();
    recorder.set_texture(1, Some(texture)).unwrap();
    recorder.set_render_state(RenderState::ZBias(17)).unwrap_err();
    recorder.destroy_texture(texture).unwrap();
    let dot = Vertices::from_typed(&[TlVertex::new([1.0, 1.0, 0.0], Color::WHITE)]).unwrap();
    recorder.draw_primitive(Primitive::PointList, &dot).unwrap();

    let scene = recorder.scene().unwrap();
    assert_eq!(
        scene.commands,
        [Command::Texture(1, Some("texture0".into())), Command::Texture(1, None), Command::draw("mesh0")]
    );
    assert_eq!(scene.meshes["mesh0"].vertices, dot);
    assert_saves(scene);
}

#[test]
fn the_manual_s_example_loads() {
    let manual = std::fs::read_to_string("../docs/scene-files.md").unwrap();
    let example = manual.split("```json").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(played(&Scene::from_json(example, "").unwrap()).primitives, 1);
}
