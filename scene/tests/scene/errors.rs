//! Each bad scene file gets one message, with its place.

use hal6_api::{Change, Error, RenderState};
use hal6_scene::{MAX_FILE_BYTES, Scene};

use crate::support::*;

fn assert_refused(keys: &str, message: &str) {
    let (text, image) = (scene_with(keys), png(3, 4, |_, _| [0; 4]));
    let found = load(&[("a.json", text.as_bytes()), ("odd.png", &image)]).unwrap_err();
    assert!(found.starts_with(&format!("a.json: {message}")), "{found}");
}

#[test]
fn bad_commands() {
    let cases = [
        (
            r#"{"render_state": {"ZFUNK": "LESS"}}"#,
            r#".render_state.ZFUNK: unknown render state "ZFUNK"; the nearest is "ZFUNC""#,
        ),
        (
            r#"{"render_state": {"ZFUNC": "D3DCMP_LESS"}}"#,
            r#".render_state.ZFUNC: unknown value "D3DCMP_LESS"; the nearest is "LESS""#,
        ),
        (r#"{"render_state": {"ZFUNC": 2}}"#, r#".render_state.ZFUNC: expected a name such as "NEVER", found 2"#),
        (r#"{"render_state": {"FOGTABLEEND": 1e39}}"#, ".render_state.FOGTABLEEND: 1e39 is not finite"),
        (
            r#"{"render_state": {"FOGTABLEEND": "NaN"}}"#,
            r#".render_state.FOGTABLEEND: expected a finite number, found "NaN""#,
        ),
        (r#"{"render_state": {"ROP2": "XORPEN", "ZBIAS": 17}}"#, ".render_state.ZBIAS: ZBIAS is 17, past the limit"),
        (r#"{"stage": {"index": 8}}"#, ".stage.index: there is no stage 8"),
        (
            r#"{"stage": {"index": 0, "texure": null}}"#,
            r#".stage.texure: unknown stage state "texure"; the nearest is "texture""#,
        ),
        (r#"{"stage": {"index": 0, "COLORARG1": "TEXTURE|DIFFUSE"}}"#, ".stage.COLORARG1: expected one source"),
        (r#"{"draw": {"mesh": "tri"}}"#, r#".draw.mesh: unknown mesh "tri"; the scene has none"#),
        (
            r#"{"render_state": {"CULLMODE": "BACK"}}"#,
            r#".render_state.CULLMODE: unknown value "BACK"; the choices are "NONE", "CW", "CCW""#,
        ),
        (r#"{"drew": {}}"#, r#": unknown command "drew"; the nearest is "draw""#),
        (r#"{"clear": {}, "draw": {}}"#, ": a command is an object with exactly one key"),
        (r#"{"clear": {"z": 1, "Z": 0}}"#, ".clear.Z: this key is given twice"),
        (r#"{"clear": {"z": 2}}"#, ".clear: the depth to clear to is 2"),
        (r#"{"viewport": {"x": 4, "width": 5, "height": 8}}"#, ".viewport: the 5x8 viewport at (4, 0) reaches beyond"),
        (
            r#"{"transform": {"VIEW": [[1, 0, 0], [], [], []]}}"#,
            ".transform.VIEW[0]: expected a list of 4, found a list of 3",
        ),
        (r#"{"lights": [{"type": "POINT", "color": [1, 1, 1]}]}"#, r#".lights[0]: the key "position" is missing"#),
    ];
    for (command, message) in cases {
        let first = r#"{"render_state": {"ZBIAS": 0, "FOGENABLE": false}}"#;
        assert_refused(&format!(r#""commands": [{first}, {command}]"#), &format!("commands[1]{message}"));
    }
}

#[test]
fn bad_resources() {
    let textures = [
        (r#""file": "gone.png""#, ".file: gone.png: cannot read the file"),
        (r#""file": "a.json""#, ".file: a.json: cannot decode the image"),
        (
            r#""format": "DXT1", "width": 3, "height": 4, "data": ["AAAAAAAAAAA="]"#,
            ": the texture is 3x4, but its sides must be powers of two",
        ),
        (r#""levels": ["odd.png", "odd.png"]"#, ".levels[1]: this level must be 1x2, not 3x4"),
        (r#""width": 1, "height": 1, "data": ["AAAA"]"#, ": mip level 0 has 3 bytes, but 1x1 texels take 4"),
        (r#""width": 2048, "height": 1, "data": []"#, ": the texture's longer side is 2048, past the limit of 1024"),
    ];
    for (keys, message) in textures {
        assert_refused(&format!(r#""commands": [], "textures": {{"t": {{{keys}}}}}"#), &format!("textures.t{message}"));
    }
    let meshes = [
        (r#"], "indices": [0, 0, 1]"#, ": indices[2] is 1, out of range for 1 vertices"),
        (r#"], "indices": [0, -1, 0]"#, ".indices[1]: expected a whole number from 0 to 65535, found -1"),
        (r#", {"position": [0, "none", 0]}]"#, r#".vertices[1].position[1]: expected a number, "NaN""#),
        (r#", {"position": [0, 0, 0], "rhw": 1}]"#, ".vertices[1]: every vertex of a mesh has the same keys"),
    ];
    for (rest, message) in meshes {
        let keys = format!(r#""commands": [], "meshes": {{"m": {{"vertices": [{{"position": [0, 0, 0]}}{rest}}}}}"#);
        assert_refused(&keys, &format!("meshes.m{message}"));
    }
}

#[test]
fn bad_syntax() {
    assert_refused("\n\"commands\": [,]", "line 2, column 14: expected value");
    assert_refused("\n\"commands\": [NaN,\n0]", r#"line 2, column 14: expected value, at "NaN,""#);
    assert_refused("\n// é\n\"commands\": []", r#"line 2, column 1: key must be a string, at "// é""#);
    assert_refused("\n\"commands\": [1e999]", "line 2, column 18: number out of range");
    assert_refused(&format!("\"commands\": {}", "[".repeat(100_000)), "line 1, column ");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    assert!(Scene::load(file.path()).unwrap_err().to_string().ends_with("past the limit of 128 MiB"));
}

#[test]
fn a_device_s_error_has_the_command_s_place() {
    let text = scene_with(r#""commands": [{"render_state": {"ZBIAS": 1, "DITHERENABLE": true}}]"#);
    let scene = load(&[("a.json", text.as_bytes())]).unwrap();
    let fault = |change: &Change| match change {
        Change::Render(RenderState::DitherEnable(_)) => Err(Error::device("the cable is out")),
        _ => Ok(()),
    };
    let error = scene.play(&mut Checker { fault: Some(fault), ..Checker::default() }).unwrap_err();
    assert!(error.to_string().ends_with("a.json: commands[0].render_state.DITHERENABLE: the cable is out"));
    assert!(!error.is_bad_input());
}
