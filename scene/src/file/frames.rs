//! What version 2 adds to a scene file: the commands of frames that change, and further targets.

use hal6_api::{Rect, Target, TargetFormat};

use super::draft::{Draft, Reader, push};
use super::json::Json;
use super::node::{Field, Node, Value};
use crate::error::Locate;
use crate::{Command, Result};

pub const READERS: [(&str, Reader); 9] = [
    ("present", |body, draft| body.fields([]).and_then(|[]| push(draft, body, Command::Present))),
    ("update_texture", read_update_texture),
    ("palette", read_palette),
    ("color_key", read_color_key),
    ("update_vertices", read_update_vertices),
    ("preload", read_preload),
    ("blit", read_blit),
    ("copy_to_texture", read_copy),
    ("select_target", read_select_target),
];

fn texture_name(field: &Field, draft: &Draft) -> Result<String> {
    draft.texture(field.required()?)
}

fn read_update_texture(body: &Node, draft: &mut Draft) -> Result<()> {
    let [texture, from, level, x, y] = body.fields(["texture", "from", "level", "x", "y"])?;
    let (texture, from) = (texture_name(&texture, draft)?, texture_name(&from, draft)?);
    push(draft, body, Command::UpdateTexture { texture, from, level: level.or(0)?, x: x.or(0)?, y: y.or(0)? })
}

fn read_palette(body: &Node, draft: &mut Draft) -> Result<()> {
    let [texture, first, colors] = body.fields(["texture", "first", "colors"])?;
    let texture = texture_name(&texture, draft)?;
    push(draft, body, Command::Palette { texture, first: first.or(0)?, colors: colors.read()? })
}

fn read_color_key(body: &Node, draft: &mut Draft) -> Result<()> {
    let [texture, raw] = body.fields(["texture", "raw"])?;
    push(draft, body, Command::ColorKey(texture_name(&texture, draft)?, raw.read()?))
}

fn read_update_vertices(body: &Node, draft: &mut Draft) -> Result<()> {
    let [mesh, first, vertices] = body.fields(["mesh", "first", "vertices"])?;
    let mesh = draft.mesh(mesh.required()?)?;
    push(draft, body, Command::UpdateVertices { mesh, first: first.or(0)?, vertices: vertices.read()? })
}

fn read_preload(body: &Node, draft: &mut Draft) -> Result<()> {
    let [texture, mesh] = body.fields(["texture", "mesh"])?;
    let command = match (texture.node, mesh.node) {
        (Some(name), None) => Command::PreloadTexture(draft.texture(&name)?),
        (None, Some(name)) => Command::PreloadMesh(draft.mesh(&name)?),
        _ => return Err(body.error("a preload has exactly one of \"texture\" and \"mesh\"")),
    };
    push(draft, body, command)
}

fn read_blit(body: &Node, draft: &mut Draft) -> Result<()> {
    let [texture, source, to, key] = body.fields(["texture", "source", "to", "key"])?;
    let texture = texture_name(&texture, draft)?;
    push(draft, body, Command::Blit { texture, source: source.optional()?, to: to.read()?, keyed: key.or(false)? })
}

fn read_copy(body: &Node, draft: &mut Draft) -> Result<()> {
    let [texture, source, x, y] = body.fields(["texture", "source", "x", "y"])?;
    let texture = texture_name(&texture, draft)?;
    push(draft, body, Command::CopyToTexture { texture, source: source.read()?, x: x.or(0)?, y: y.or(0)? })
}

fn read_select_target(body: &Node, draft: &mut Draft) -> Result<()> {
    let name = match body.json {
        Json::Null => None,
        _ => Some(draft.target(body)?),
    };
    push(draft, body, Command::SelectTarget(name))
}

/// The key and the body of a command, if it is one of these.
pub fn write(command: &Command) -> Option<(&'static str, Json)> {
    let (key, entries) = match command {
        Command::Present => ("present", vec![]),
        Command::UpdateTexture { texture, from, level, x, y } => (
            "update_texture",
            vec![
                ("texture", texture.write()),
                ("from", from.write()),
                ("level", level.write()),
                ("x", x.write()),
                ("y", y.write()),
            ],
        ),
        Command::Palette { texture, first, colors } => {
            ("palette", vec![("texture", texture.write()), ("first", first.write()), ("colors", colors.write())])
        }
        Command::ColorKey(texture, key) => {
            let raw = key.map(|key| format!("{key:#x}"));
            ("color_key", vec![("texture", texture.write()), ("raw", raw.write())])
        }
        Command::UpdateVertices { mesh, first, vertices } => {
            ("update_vertices", vec![("mesh", mesh.write()), ("first", first.write()), ("vertices", vertices.write())])
        }
        Command::PreloadTexture(name) => ("preload", vec![("texture", name.write())]),
        Command::PreloadMesh(name) => ("preload", vec![("mesh", name.write())]),
        Command::Blit { texture, source, to, keyed } => {
            let mut entries = vec![("texture", texture.write())];
            entries.extend(source.map(|source| ("source", source.write())));
            entries.extend([("to", to.write()), ("key", keyed.write())]);
            ("blit", entries)
        }
        Command::CopyToTexture { texture, source, x, y } => (
            "copy_to_texture",
            vec![("texture", texture.write()), ("source", source.write()), ("x", x.write()), ("y", y.write())],
        ),
        Command::SelectTarget(name) => return Some(("select_target", name.write())),
        Command::Clear(_) | Command::Set(_) | Command::Texture(..) | Command::Draw(..) => return None,
    };
    Some((key, Json::object(entries)))
}

impl Value for Rect {
    fn read(node: &Node) -> Result<Self> {
        node.read::<[u32; 4]>().map(Self::from)
    }

    fn write(&self) -> Json {
        [self.x, self.y, self.width, self.height].write()
    }
}

const TARGET_KEYS: [&str; 3] = ["width", "height", "format"];

impl Value for Target {
    fn read(node: &Node) -> Result<Self> {
        let [width, height, format] = node.fields(TARGET_KEYS)?;
        let target = Self { width: width.read()?, height: height.read()?, format: format.or(TargetFormat::A8R8G8B8)? };
        target.validate().at(node)?;
        Ok(target)
    }

    fn write(&self) -> Json {
        Json::object(TARGET_KEYS.into_iter().zip([self.width.write(), self.height.write(), self.format.write()]))
    }
}
