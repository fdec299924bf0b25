//! The commands of a scene file.

use hal6_api::glam::Vec4;
use hal6_api::{
    Change, Clear, DrawFlags, Light, LightType, MAX_STAGES, Material, RenderState, StageState, StateEnum, Viewport,
};

use super::draft::{Draft, Reader, push};
use super::json::Json;
use super::node::{Field, Node, Value};
use super::value::named;
use super::{frames, states};
use crate::names::alike;
use crate::{Command, Error, Result};

const READERS: [(&str, Reader); 9] = [
    ("clear", |body, draft| push(draft, body, Command::Clear(body.read()?))),
    ("render_state", read_render_states),
    ("light_state", |body, draft| {
        body.entries()?.try_for_each(|entry| set(draft, &entry, Change::Light(states::read(&entry)?)))
    }),
    ("stage", read_stage),
    ("transform", read_transforms),
    ("viewport", |body, draft| set(draft, body, Change::Viewport(body.read()?))),
    ("material", |body, draft| set(draft, body, Change::Material(body.read()?))),
    ("lights", |body, draft| set(draft, body, Change::Lights(body.read()?))),
    ("draw", read_draw),
];

/// Adds a file's command to the scene, as one command for each call that it makes.
pub fn read(command: &Node, version: u32, draft: &mut Draft) -> Result<()> {
    let mut entries = command.entries()?;
    let (Some(body), None) = (entries.next(), entries.next()) else {
        return Err(command.error("a command is an object with exactly one key"));
    };
    if version < 2 && frames::READERS.iter().any(|(key, _)| alike(key, body.key.trim())) {
        return Err(body.error("this command needs \"version\": 2, but the file is of version 1"));
    }
    let readers = READERS.into_iter().chain(frames::READERS.into_iter().filter(|_| version >= 2));
    command.choose("command", body.key, readers)?(&body, draft)
}

fn set(draft: &mut Draft, node: &Node, change: Change) -> Result<()> {
    push(draft, node, Command::Set(change))
}

fn bind(draft: &mut Draft, stage: usize, entry: &Node) -> Result<()> {
    let name = match entry.json {
        Json::Null => None,
        _ => Some(draft.texture(entry)?),
    };
    push(draft, entry, Command::Texture(stage, name))
}

/// Which of a command's `own` keys an entry has, or `None` if it is a state of the family.
fn own_key<S: StateEnum>(entry: &Node, own: &[&'static str]) -> Result<Option<&'static str>> {
    let states = S::table().iter().map(|info| (info.name.as_str(), None));
    entry.choose(S::KIND, entry.key, own.iter().map(|&key| (key, Some(key))).chain(states))
}

fn read_render_states(body: &Node, draft: &mut Draft) -> Result<()> {
    body.entries()?.try_for_each(|entry| match own_key::<RenderState>(&entry, &["TEXTUREHANDLE"])? {
        Some(_) => bind(draft, 0, &entry),
        None => set(draft, &entry, Change::Render(states::read(&entry)?)),
    })
}

fn read_stage(body: &Node, draft: &mut Draft) -> Result<()> {
    let keyed = body.entries()?.map(|entry| Ok((own_key::<StageState>(&entry, &["index", "texture"])?, entry)));
    let (indices, entries): (Vec<_>, Vec<_>) =
        keyed.collect::<Result<Vec<_>>>()?.into_iter().partition(|(key, _)| *key == Some("index"));
    let [(_, index)] = indices[..] else {
        return Err(body.error("a stage command has the key \"index\" once"));
    };
    let stage = index.read()?;
    if stage >= MAX_STAGES {
        return Err(
            index.error(format!("there is no stage {stage}: the limit is {MAX_STAGES} stages, numbered from 0"))
        );
    }
    entries.iter().try_for_each(|(key, entry)| match key {
        Some(_) => bind(draft, stage, entry),
        None => set(draft, entry, Change::Stage(stage, states::read(entry)?)),
    })
}

fn read_transforms(body: &Node, draft: &mut Draft) -> Result<()> {
    body.entries()?.try_for_each(|entry| {
        set(draft, &entry, Change::Transform(named(&entry, "transform", entry.key)?, entry.read()?))
    })
}

fn read_draw(body: &Node, draft: &mut Draft) -> Result<()> {
    let [mesh, light, clip] = body.fields(["mesh", "light", "clip"])?;
    let flags = DrawFlags { do_not_light: !light.or(true)?, do_not_clip: !clip.or(true)? };
    let name = draft.mesh(mesh.required()?)?;
    push(draft, body, Command::Draw(name, flags))
}

/// A scene's command as one of a file.
pub fn write(command: &Command) -> Result<Json> {
    let unwritable = || Error::input("scene files have no way to write this call");
    let state = |stage: Option<&usize>, entry: Option<(&str, Json)>| {
        let (name, value) = entry.ok_or_else(unwritable)?;
        let index = stage.map(|index| ("index", index.write()));
        Result::<_>::Ok(Json::object(index.into_iter().chain([(name, value)])))
    };
    let entry = match command {
        Command::Clear(clear) => ("clear", clear.write()),
        Command::Texture(stage, name) => ("stage", Json::object([("index", stage.write()), ("texture", name.write())])),
        Command::Draw(mesh, flags) => {
            let switches = [("light", flags.do_not_light), ("clip", flags.do_not_clip)];
            let off = switches.into_iter().filter(|&(_, off)| off).map(|(key, _)| (key, false.write()));
            ("draw", Json::object([("mesh", mesh.write())].into_iter().chain(off)))
        }
        Command::Set(Change::Render(value)) => ("render_state", state(None, states::write(*value))?),
        Command::Set(Change::Light(value)) => ("light_state", state(None, states::write(*value))?),
        Command::Set(Change::Stage(stage, value)) => ("stage", state(Some(stage), states::write(*value))?),
        Command::Set(Change::Transform(which, matrix)) => ("transform", Json::object([(which.name(), matrix.write())])),
        Command::Set(Change::Viewport(viewport)) => ("viewport", viewport.write()),
        Command::Set(Change::Material(material)) => ("material", material.write()),
        Command::Set(Change::Lights(lights)) => ("lights", lights.write()),
        other => frames::write(other).ok_or_else(unwritable)?,
    };
    Ok(Json::object([entry]))
}

impl Value for Clear {
    fn read(node: &Node) -> Result<Self> {
        let [color, z, stencil] = node.fields(["color", "z", "stencil"])?;
        // Direct3D takes 32 bits, and cuts them to the buffer's width.
        let stencil = stencil.optional::<u32>()?.map(|value| value as u8);
        Ok(Self { color: color.optional()?, z: z.optional()?, stencil })
    }

    fn write(&self) -> Json {
        let color = self.color.map(|color| ("color", color.write()));
        let z = self.z.map(|z| ("z", z.write()));
        let stencil = self.stencil.map(|value| ("stencil", u32::from(value).write()));
        Json::object([color, z, stencil].into_iter().flatten())
    }
}

const VIEWPORT_KEYS: [&str; 7] = ["x", "y", "width", "height", "clip", "min_z", "max_z"];

impl Value for Viewport {
    fn read(node: &Node) -> Result<Self> {
        let [x, y, width, height, clip, min_z, max_z] = node.fields(VIEWPORT_KEYS)?;
        let usual = Self::new(x.or(0)?, y.or(0)?, width.read()?, height.read()?);
        let [clip_x, clip_y, clip_width, clip_height] =
            clip.or([usual.clip_x, usual.clip_y, usual.clip_width, usual.clip_height])?;
        Ok(Self {
            clip_x,
            clip_y,
            clip_width,
            clip_height,
            min_z: min_z.or(usual.min_z)?,
            max_z: max_z.or(usual.max_z)?,
            ..usual
        })
    }

    fn write(&self) -> Json {
        let [x, y, width, height] = [self.x, self.y, self.width, self.height].map(|pixels| pixels.write());
        let clip = [self.clip_x, self.clip_y, self.clip_width, self.clip_height].write();
        Json::object(VIEWPORT_KEYS.into_iter().zip([x, y, width, height, clip, self.min_z.write(), self.max_z.write()]))
    }
}

const MATERIAL_KEYS: [&str; 5] = ["diffuse", "ambient", "specular", "emissive", "power"];

impl Value for Material {
    fn read(node: &Node) -> Result<Self> {
        let [diffuse, ambient, specular, emissive, power] = node.fields(MATERIAL_KEYS)?;
        let default = Self::default();
        Ok(Self {
            diffuse: diffuse.or(default.diffuse)?,
            ambient: ambient.or(default.ambient)?,
            specular: specular.or(default.specular)?,
            emissive: emissive.or(default.emissive)?,
            power: power.or(default.power)?,
        })
    }

    fn write(&self) -> Json {
        let colors = [self.diffuse, self.ambient, self.specular, self.emissive].map(|color| color.write());
        Json::object(MATERIAL_KEYS.into_iter().zip(colors.into_iter().chain([self.power.write()])))
    }
}

const LIGHT_KEYS: [&str; 11] =
    ["type", "color", "position", "direction", "range", "attenuation", "theta", "phi", "falloff", "specular", "active"];

impl Value for Light {
    fn read(node: &Node) -> Result<Self> {
        let [kind, color, position, direction, range, attenuation, theta, phi, falloff, specular, active] =
            node.fields(LIGHT_KEYS)?;
        let kind = kind.read()?;
        let needed: &[&Field] = match kind {
            LightType::Point | LightType::ParallelPoint => &[&position],
            LightType::Spot => &[&position, &direction, &phi],
            LightType::Directional => &[&direction],
        };
        needed.iter().try_for_each(|field| field.required().map(drop))?;
        let default = Self::default();
        Ok(Self {
            kind,
            color: color.read::<Vec4>()?.truncate(),
            position: position.or(default.position)?,
            direction: direction.or(default.direction)?,
            range: range.or(default.range)?,
            attenuation: attenuation.or(default.attenuation)?,
            theta: theta.or(default.theta)?,
            phi: phi.or(default.phi)?,
            falloff: falloff.or(default.falloff)?,
            specular: specular.or(default.specular)?,
            active: active.or(default.active)?,
        })
    }

    fn write(&self) -> Json {
        Json::object(LIGHT_KEYS.into_iter().zip([
            self.kind.write(),
            self.color.write(),
            self.position.write(),
            self.direction.write(),
            self.range.write(),
            self.attenuation.write(),
            self.theta.write(),
            self.phi.write(),
            self.falloff.write(),
            self.specular.write(),
            self.active.write(),
        ]))
    }
}
