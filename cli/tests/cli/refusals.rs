//! Bad arguments and input: one message that says where the mistake is, status 2, and no file touched.

use crate::support::*;

/// With no program on the `PATH`, a run that got as far as a simulator would say that it is slow.
fn refused(folder: &Folder, arguments: &str, message: &str) {
    let before = folder.list(".");
    let printed = expect(2, folder.command(arguments).env("PATH", ""));
    assert_contains(&printed.error, message);
    assert!(printed.error.starts_with("error: ") && printed.error.matches("error: ").count() == 1, "{}", printed.error);
    assert_eq!((printed.out.as_str(), folder.list(".")), ("", before), "{arguments}");
}

#[test]
fn a_bad_scene_is_refused_before_anything_is_drawn() {
    let folder = Folder::new();
    folder.write("out.png", "old");
    let faults = [
        (r#""height": 12,"#, r#""height": 12"#, "bad.json: line 3"),
        ("FOGENABLE", "FOGENABEL", "bad.json: commands[4].render_state.FOGENABEL: "),
        (r#""meshes""#, r#""textures": { "t": { "file": "lost.png" } }, "meshes""#, "bad.json: textures.t.file: "),
        (r#""vertices""#, r#""indices": [0, 1, 3], "vertices""#, "indices[2] is 3, out of range for 3 vertices"),
        ("2.5", "1e39", "bad.json: commands[3].light_state.FOGEND: "),
        (r#""FOGENABLE": true"#, r#""ZVISIBLE": true"#, "commands[5].draw: ZVISIBLE is not supported"),
    ];
    for (right, wrong, message) in faults {
        folder.write("bad.json", &SCENE.replace(right, wrong));
        for command in ["render -o out.png", "explain --pixel 1,1", "view", "bench"] {
            refused(&folder, &format!("{command} bad.json"), message);
        }
    }
    assert_eq!(folder.read("out.png"), "old");
}

#[test]
fn a_texture_is_not_drawn_over() {
    let folder = Folder::new();
    folder.write("a.json", &SCENE.replace(r#""meshes""#, r#""textures": { "t": { "file": "skin.png" } }, "meshes""#));
    folder.write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    folder.write("a.mtl", "newmtl m\nmap_Kd SKIN.png\n");
    folder.run("render scene.json -o skin.png --device golden --size 16x16");
    for input in ["a.json", "a.obj"] {
        refused(&folder, &format!("render {input} -o skin.png"), "uses that file for something else");
    }
}

#[test]
fn no_file_of_a_model_is_written_over_though_it_is_not_drawn() {
    let folder = Folder::new();
    folder.write("a.obj", "mtllib a.mtl\nv 0 0 0\n");
    folder.write("a.mtl", "newmtl unused\nbump -bm 2 bump.png\nmap_Ks gloss.png\n");
    folder.write(
        "a.gltf",
        r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3", "min": [0, 0, 0], "max": [0, 0, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 12}], "buffers": [{"uri": "a.bin", "byteLength": 12}]}"#,
    );
    folder.write("a.bin", &"\0".repeat(12));
    for arguments in
        ["a.obj -o bump.png", "a.obj -o gloss.png", "a.obj -o o.png --stats a.mtl", "a.gltf -o o.png --vcd a.bin"]
    {
        refused(&folder, &format!("render {arguments}"), "uses that file for something else");
    }
}

#[test]
fn an_output_that_does_not_exist_yet_is_checked_too() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("sub")).unwrap();
    refused(&folder, "render scene.json -o o.png --stats sub/../o.png", "uses that file for something else");
    refused(&folder, &format!("render scene.json -o {}.png", "o".repeat(300)), "cannot write here");
}

#[test]
fn what_is_built_for_one_board_is_not_given_to_the_other() {
    let folder = Folder::new();
    folder.write("hal6.bin", "");
    for arguments in ["flash hal6.bin", "flash .", "render scene.json -o out.png --built ."] {
        refused(&folder, arguments, "try --board cu");
    }
    refused(&folder, "render scene.json -o out.png --board cu --built hal6.bin", "--built takes the folder");

    // With the ULX3S's netlist beside that bitstream, all that is missing is the tools.
    std::fs::create_dir(folder.path("work")).unwrap();
    folder.write("work/netlist.json", "");
    folder.write("work/hal6.lpf", "");
    let printed = expect(1, folder.command("render scene.json -o out.png --built .").env("PATH", ""));
    assert_contains(&printed.error, "install");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_fails_the_run_and_a_closed_pipe_does_not() {
    let folder = Folder::new();
    let full = std::fs::File::create("/dev/full").unwrap();
    assert_contains(&expect(1, folder.command("devices --udev-rule").stdout(full)).error, "standard output");
    let closed = || std::io::pipe().unwrap().1;
    expect(0, folder.command("devices --udev-rule").stdout(closed()));
    expect(2, folder.command("render lost.json -o out.png").stderr(closed()));
}

#[test]
fn bad_arguments_are_refused() {
    let folder = Folder::new();
    for (arguments, message) in [
        ("render lost.obj -o out.png", "lost.obj: cannot read the file"),
        ("render . -o out.png", ".: this is not an ordinary file"),
        ("render scene.json", "--output"),
        ("render scene.json -o out.jpg", "out.jpg: the name must end in .png, .apng or .gif"),
        ("render scene.json -o lost/out.png", "lost/out.png: cannot write here: its folder does not exist"),
        ("render scene.json -o out.png/", "it is not an ordinary file"),
        ("render scene.json -o out.png --stats .", ".: cannot write here: it is not an ordinary file"),
        ("render scene.json -o out.png --stats ./scene.json", "uses that file for something else"),
        ("render scene.json -o out.png --vcd out.png", "uses that file for something else"),
        ("render scene.json -o out.png --size 640", "as in 640x480"),
        ("render scene.json -o out.png --size 0x10", "the 0x10 target is empty"),
        ("render scene.json -o out.png --size 4096x10", "past the limit of 2048"),
        ("render scene.json -o out.png --frames 0", "1..=1000"),
        ("render scene.json -o out.png --device golden --stats s.json", "the golden model has none"),
        ("render scene.json -o out.png --device golden --vcd w.vcd", "go with --device sim"),
        ("render scene.json -o out.png --device sim --port p", "--port goes with --device usb"),
        ("render scene.json -o out.png --vcd w.vcd --cycles 9..9", "the range is empty"),
        ("render scene.json -o out.png --vcd w.vcd --simulator native", "need Verilator"),
        ("render scene.json -o out.png --verilog lost.v", "cannot read lost.v"),
        ("render scene.json -o out.png --board au", "it has: ulx3s, cu, cu-v2"),
        ("synth --board au", "this build of hal6 has no such board"),
        ("verify --device golden", "would be compared with itself"),
        ("verify --seed 1", "--random"),
        ("verify --report scene.json", "scene.json: cannot write here: it is not a folder"),
        ("verilog -o scene.json", "it is not a folder"),
        ("explain scene.json --pixel 3", "as in 160,120"),
        ("explain scene.json --pixel 3,12", "3,12 is outside the 16x12 target"),
        ("bench --device golden", "the golden model has none"),
        ("flash .", "hal6.bit: there is no such bitstream; `hal6 synth --board ulx3s` makes one"),
    ] {
        refused(&folder, arguments, message);
    }
    assert_eq!(folder.read("scene.json"), SCENE);
}
