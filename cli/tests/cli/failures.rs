//! What is reported and what is left on the disk when a run does not go well.

use crate::support::*;

#[test]
fn verify_reports_every_input_whatever_befalls_another() {
    let folder = Folder::new();
    folder.write("bad.json", &SCENE.replace("FOGENABLE", "<b>"));
    let long = format!("{}.json", "n".repeat(248));
    folder.write(&long, SCENE);
    let printed = expect(2, &mut folder.command(&format!("verify scene.json bad.json {long} lost.obj scene.json")));
    let results = printed.out.lines().filter_map(|line| line.get(..4).filter(|word| ["pass", "FAIL"].contains(word)));
    assert_eq!(Vec::from_iter(results), ["pass", "FAIL", "pass", "FAIL", "pass"]);
    assert_contains(&printed.out, ".model.png: cannot write the file");
    assert_contains(&printed.error, "error: 2 of 5 failed; bad.json: commands[4].render_state.<b>: unknown");
    let page = folder.read("hal6-report/index.html");
    for part in ["3 of 5 pass", "render_state.&lt;b&gt;: unknown", "lost.obj: cannot read the file", "</span> scene-2"]
    {
        assert_contains(&page, part);
    }
}

#[test]
fn verify_reports_every_input_though_there_is_no_device() {
    let folder = Folder::new();
    let printed = expect(1, &mut folder.command("verify scene.json scene.json --random 1000 --port lost"));
    assert_contains(&printed.out, "0 of 1002 pass");
    let page = folder.read("hal6-report/index.html");
    assert_eq!(page.matches("not drawn: cannot open lost as a serial port").count(), 2);
    assert_contains(&page, "0 of 1002 pass");
}

#[cfg(unix)]
#[test]
fn verify_reports_every_input_though_the_board_goes() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    // It takes far longer to simulate than the server has left.
    folder.write("slow.json", &SCENE.replace("16", "320").replace("12", "240"));
    let (server, port) = Running::with_first_line(&mut folder.command("serve --board cu"));
    let mut verify = folder.command(&format!("verify scene.json slow.json scene.json --port {port}"));
    let mut verify = Running(verify.stdout(std::process::Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(verify.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_contains(&lines.next().unwrap(), "pass scene");
    drop(server);
    assert_contains(&lines.last().unwrap(), "1 of 3 pass");
    assert_eq!(verify.0.wait().unwrap().code(), Some(1));
    assert_eq!(folder.read("hal6-report/index.html").matches(">fail</span>").count(), 2);
}

#[test]
fn a_git_lfs_pointer_is_named_wherever_it_is_met() {
    let folder = Folder::new();
    for name in ["p.obj", "p.glb", "p.json", "p.png", "p.dds", "p.mtl", "p.bin", "p.v"] {
        folder.write(name, "version https://git-lfs.github.com/spec/v1\r\noid sha256:00\r\nsize 123\r\n");
    }
    for kind in ["png", "dds"] {
        let textures = format!(r#""textures": {{ "t": {{ "file": "p.{kind}" }} }}, "meshes""#);
        folder.write(&format!("{kind}.json"), &SCENE.replace(r#""meshes""#, &textures));
    }
    folder.write("a.gltf", r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "p.bin", "byteLength": 123}]}"#);
    folder.write("a.obj", &OBJ.replace("lost", "p"));
    for (status, arguments, pointer) in [
        (2, "p.obj", "p.obj"),
        (2, "p.glb", "p.glb"),
        (2, "p.json", "p.json"),
        (2, "png.json", "p.png"),
        (2, "dds.json", "p.dds"),
        (2, "a.gltf", "p.bin"),
        (2, "scene.json --verilog p.v", "p.v"),
        (0, "a.obj --device golden", "p.mtl"),
    ] {
        let printed = expect(status, &mut folder.command(&format!("render {arguments} -o out.png")));
        assert_contains(&printed.error, &format!("{pointer}: this is a Git LFS pointer"));
    }
}

/// The signal is sent as soon as the temporary file is made. A run that has ended by then is repeated.
#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;
    use rustix::fs::inotify;

    let is_interrupted = |signal: Signal| {
        let folder = Folder::new();
        let events = inotify::init(inotify::CreateFlags::CLOEXEC).unwrap();
        inotify::add_watch(&events, folder.path("."), inotify::WatchFlags::CREATE).unwrap();
        let mut running = Running(folder.command("render scene.json -o out.png --device golden").spawn().unwrap());
        rustix::io::read(&events, &mut [0; 512]).unwrap();
        kill(Pid::from_raw(running.0.id() as i32), signal).unwrap();
        let status = running.0.wait().unwrap();
        assert_eq!(folder.list("."), ["out.png", "scene.json"]);
        assert_eq!(folder.picture("out.png").at(2, 2), SAIL);
        status.signal() == Some(signal as i32)
    };
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        assert!((0..200).filter(|_| is_interrupted(signal)).nth(4).is_some());
    }
}
