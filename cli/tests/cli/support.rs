//! A scratch folder with a small scene in it, and runs of the binary there.

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// On a blue 16×12 target, a lit and fogged triangle over the top left half.
pub const SCENE: &str = r#"{
  "width": 16, "height": 12,
  "meshes": { "sail": { "vertices": [
    { "position": [-1, 1, 0.5], "normal": [0, 0, -1] },
    { "position": [1, 1, 0.5], "normal": [0, 0, -1] },
    { "position": [-1, -1, 0.5], "normal": [0, 0, -1] } ] } },
  "commands": [
    { "clear": { "color": "0xff0000ff", "z": 1 } },
    { "lights": [{ "type": "DIRECTIONAL", "color": [1, 1, 1], "direction": [0, 0, 1] }] },
    { "material": { "diffuse": [1, 0, 0] } },
    { "light_state": { "FOGMODE": "LINEAR", "FOGSTART": 0, "FOGEND": 2.5 } },
    { "render_state": { "FOGENABLE": true, "FOGCOLOR": "0xff00ff00" } },
    { "draw": { "mesh": "sail" } } ] }"#;

pub const OBJ: &str = "mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

/// The triangle's colour: four fifths red, one fifth fog.
pub const SAIL: [u8; 3] = [204, 51, 0];
pub const BACKGROUND: [u8; 3] = [0, 0, 255];

/// A folder that holds [`SCENE`] as `scene.json`.
pub struct Folder(TempDir);

/// What a run printed.
pub struct Printed {
    pub out: String,
    pub error: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("scene.json", SCENE);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder within this one, sorted.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `hal6` with arguments that spaces divide.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hal6"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Runs `hal6`, which must succeed.
    pub fn run(&self, arguments: &str) -> Printed {
        expect(0, &mut self.command(arguments))
    }

    /// Each frame of a PNG file.
    pub fn frames(&self, name: &str) -> Vec<Picture> {
        let mut reader = png::Decoder::new(Cursor::new(fs::read(self.path(name)).unwrap())).read_info().unwrap();
        let count = reader.info().animation_control.map_or(1, |animation| animation.num_frames);
        let frame = |_| {
            let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
            let info = reader.next_frame(&mut rgb).unwrap();
            Picture { size: (info.width as usize, info.height as usize), rgb }
        };
        (0..count).map(frame).collect()
    }

    pub fn picture(&self, name: &str) -> Picture {
        self.frames(name).remove(0)
    }
}

/// Runs a command, which must end with this status.
pub fn expect(status: i32, command: &mut Command) -> Printed {
    let output = command.output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{out}{error}");
    Printed { out, error }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// A process that ends with its test.
pub struct Running(pub Child);

impl Running {
    /// Starts a command, and gives the first line that it prints.
    pub fn with_first_line(command: &mut Command) -> (Self, String) {
        let mut running = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        let line = first_line(running.0.stdout.as_mut());
        (running, line)
    }
}

pub fn first_line(pipe: Option<impl Read>) -> String {
    BufReader::new(pipe.unwrap()).lines().next().expect("it printed nothing").unwrap()
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[derive(Debug, PartialEq)]
pub struct Picture {
    pub size: (usize, usize),
    rgb: Vec<u8>,
}

impl Picture {
    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.rgb.as_chunks().0[y * self.size.0 + x]
    }
}
