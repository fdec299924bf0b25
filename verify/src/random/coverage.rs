//! Counts the draws that use each value of each state.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use hal6_api::{
    Address, Change, DepthBuffer, DrawFlags, Fill, FogMode, Format, LegacyFilter, LightType, MAX_STAGES,
    MAX_TEXTURE_SIZE, MagFilter, MinFilter, MipFilter, Primitive, RenderState, SdkEnum, Source, State, StateEnum,
    TargetFormat, TextureOp, ValueType, Viewport,
};
use hal6_golden_model::stages::context::Context;
use hal6_scene::{Command, Mesh, Scene};

use super::changes::COPY_FORMATS;
use super::states::dest_factors;
use super::textures::MAP_BLENDS;
use super::{awkward, change_kinds, odd};
use crate::walk::{Action, walk};

/// Which states and values some scenes have used. It displays as a table.
///
/// A state counts at a draw, and only where it has an effect: `STENCILFUNC` with the stencil test on,
/// `MAGFILTER` in a live stage that has a texture. The older aliases and odd states count when they are set,
/// and awkward geometry counts by primitives. Kinds of change count by commands, and are listed once a scene of
/// version 2 has been added.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    counts: BTreeMap<&'static str, BTreeMap<String, usize>>,
    /// The plain render states that no line of this file counts by name. It is worked out at the first draw.
    other_states: Option<BTreeSet<&'static str>>,
}

impl Coverage {
    /// Nothing covered yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts a scene's draws.
    pub fn add(&mut self, scene: &Scene) -> hal6_scene::Result<()> {
        walk(scene, |_, action| {
            if let Action::Draw { mesh, context, .. } = action {
                self.geometry(&context.state, mesh, context.flags);
                self.pixel(&context.state);
                self.stages(context);
                self.other_states(&context.state);
                let count = mesh.primitive_count()?;
                self.features("odd mesh", &odd::mesh_kinds(mesh, count));
                for number in 0..count {
                    self.features("awkward", &awkward::kinds(context, mesh, number));
                }
            }
            Ok(())
        })?;
        for command in &scene.commands {
            if let Command::Set(change) = command {
                self.alias(change);
                self.features("odd state", &odd::change_kinds(change));
            }
        }
        if scene.version() > 1 {
            self.changes(scene);
        }
        Ok(())
    }

    fn changes(&mut self, scene: &Scene) {
        for (command, kinds) in scene.commands.iter().zip(change_kinds::kinds(scene)) {
            let copied = match command {
                Command::CopyToTexture { texture, .. } => Some(scene.textures[texture].format()),
                _ => None,
            };
            self.note("copy format", &COPY_FORMATS, copied);
            self.features("change", &kinds);
        }
    }

    /// Each value that no draw has used, as `STATE VALUE`.
    pub fn missing(&self) -> Vec<String> {
        let values = self.counts.iter().flat_map(|(state, values)| values.iter().map(move |entry| (state, entry)));
        values.filter(|&(_, (_, &count))| count == 0).map(|(state, (value, _))| format!("{state} {value}")).collect()
    }

    /// Counts the `used` ones of a state's values.
    fn note<T: Display>(&mut self, state: &'static str, all: &[T], used: impl IntoIterator<Item = T>) {
        let values =
            self.counts.entry(state).or_insert_with(|| all.iter().map(|value| (value.to_string(), 0)).collect());
        for value in used.into_iter().map(|value| value.to_string()).collect::<BTreeSet<_>>() {
            *values.entry(value).or_default() += 1;
        }
    }

    /// Counts a state's value if it `matters`.
    fn note_if<T: SdkEnum + Display>(&mut self, state: &'static str, matters: bool, value: T) {
        self.note(state, T::ALL, matters.then_some(value));
    }

    /// Counts the features of a group that are on.
    fn features(&mut self, group: &'static str, features: &[(&str, bool)]) {
        let names: Vec<_> = features.iter().map(|&(name, _)| name).collect();
        self.note(group, &names, features.iter().filter(|(_, on)| *on).map(|&(name, _)| name));
    }

    fn alias(&mut self, change: &Change) {
        let (blend, filter) = match *change {
            Change::Render(RenderState::TextureMapBlend(mode)) => (Some(mode), None),
            Change::Render(RenderState::TextureMin(filter)) => (None, Some(filter)),
            _ => (None, None),
        };
        self.note("TEXTUREMAPBLEND", &MAP_BLENDS, blend);
        self.note("TEXTUREMIN", LegacyFilter::ALL, filter);
    }

    fn geometry(&mut self, state: &State, mesh: &Mesh, flags: DrawFlags) {
        let (format, corners) = (mesh.vertices.format(), mesh.primitive.corners());
        let lit = state.lit_material(format, flags).is_some();
        let lines = corners == 2 || (corners == 3 && state.fill_mode == Fill::Wireframe);
        let vertex_fog = !format.transformed && state.needs_fog_factor() && state.table_fog.mode == FogMode::None;
        let Viewport { x, y, width, height, .. } = state.viewport;
        self.note("primitive", Primitive::ALL, [mesh.primitive]);
        self.note("light type", LightType::ALL, state.lights.iter().filter(|_| lit).map(|light| light.kind));
        self.note_if("CULLMODE", corners == 3, state.cull_mode);
        self.note_if("FILLMODE", corners == 3, state.fill_mode);
        self.note_if("SHADEMODE", corners > 1, state.shade_mode);
        self.note_if("FOGMODE", vertex_fog, state.vertex_fog.mode);
        self.features(
            "geometry",
            &[
                ("TL", format.transformed),
                ("lit", lit),
                ("unlit", !lit && !format.transformed),
                ("indexed", mesh.indices.is_some()),
                ("DONOTCLIP", flags.do_not_clip),
                ("DONOTLIGHT", flags.do_not_light),
                ("COLORVERTEX", lit && state.color_vertex && (format.diffuse || format.specular)),
                ("RANGEFOGENABLE", vertex_fog && state.range_fog_enable),
                ("LASTPIXEL", lines && state.last_pixel),
                ("LINEPATTERN", lines && state.line_pattern.repeat > 0),
                ("TEXTUREPERSPECTIVE off", !state.texture_perspective),
                ("clip volume", state.viewport != Viewport::new(x, y, width, height)),
                ("singular WORLD", !format.transformed && state.world.as_dmat4().determinant() == 0.0),
            ],
        );
    }

    fn pixel(&mut self, state: &State) {
        let (stencil, depth) = (state.stencil, state.z_enable != DepthBuffer::Off);
        let blend = state.alpha_blend_enable;
        self.note("target", TargetFormat::ALL, [state.target.format]);
        self.note("ZENABLE", DepthBuffer::ALL, [state.z_enable]);
        self.note_if("ZFUNC", depth, state.z_func);
        self.note_if("ALPHAFUNC", state.alpha_test_enable, state.alpha_func);
        self.note_if("STENCILFUNC", stencil.enable, stencil.func);
        self.note_if("STENCILFAIL", stencil.enable, stencil.fail);
        self.note_if("STENCILZFAIL", stencil.enable && depth, stencil.z_fail);
        self.note_if("STENCILPASS", stencil.enable, stencil.pass);
        self.note_if("FOGTABLEMODE", state.needs_fog_factor(), state.table_fog.mode);
        self.note_if("PIXELORDER", blend && (state.fog_enable || state.specular_enable), state.pixel_order);
        self.note_if("SRCBLEND", blend, state.src_blend);
        self.note("DESTBLEND", dest_factors(), blend.then_some(state.dest_blend));
        self.features(
            "pixel",
            &[
                ("ZWRITEENABLE off", depth && !state.z_write_enable),
                ("ZBIAS", depth && state.z_bias > 0),
                ("STIPPLEENABLE", state.stipple_enable && !state.stippled_alpha),
                ("STIPPLEDALPHA", state.stippled_alpha),
                ("SPECULARENABLE", state.specular_enable),
                ("FOGENABLE", state.fog_enable),
                ("DITHERENABLE", state.dither_enable && state.target.format == TargetFormat::R5G6B5),
            ],
        );
    }

    /// Counts the rest of the plain render states, so that a state added to `hal6-api` is listed without an edit here.
    /// An enumeration counts by value, and any other state when it is not at its default.
    fn other_states(&mut self, state: &State) {
        let values = |state: &State| state.plain_render_states().into_iter().filter_map(RenderState::info_and_dword);
        let others = self.other_states.take().unwrap_or_else(|| {
            let features = self.counts["geometry"].keys().chain(self.counts["pixel"].keys());
            let features = features.filter_map(|name| name.split(' ').next());
            let counted: BTreeSet<&str> = features.chain(self.counts.keys().copied()).collect();
            values(state).map(|(info, _)| info.name.as_str()).filter(|name| !counted.contains(name)).collect()
        });
        let mut changed = Vec::new();
        for ((info, value), (_, default)) in values(state).zip(values(&State::new(state.target))) {
            match info.value_type {
                _ if !others.contains(info.name.as_str()) => {}
                ValueType::Enum(all) => {
                    self.features(&info.name, &Vec::from_iter(all.iter().map(|&(name, dword)| (name, dword == value))));
                }
                _ => changed.push((info.name.as_str(), value != default)),
            }
        }
        self.features("not default", &changed);
        self.other_states = Some(others);
    }

    fn stages(&mut self, context: &Context) {
        let state = &context.state;
        let live = || context.stages.iter().map(|(stage, _)| stage);
        let textured = || context.stages.iter().filter_map(|(stage, texture)| Some((stage, texture.as_ref()?)));
        let sampled = || textured().map(|(stage, _)| stage);
        let arguments =
            || live().flat_map(|stage| [stage.color.arg1, stage.color.arg2, stage.alpha.arg1, stage.alpha.arg2]);
        let numbers: Vec<_> = (0..MAX_STAGES).collect();
        let alpha_ops: Vec<_> = TextureOp::ALL[1..].iter().copied().filter(|op| !op.is_color_only()).collect();

        self.note("stage", &numbers, 0..context.stages.len());
        self.note("COLOROP", &TextureOp::ALL[1..], live().map(|stage| stage.color.op));
        self.note("ALPHAOP", &alpha_ops, live().map(|stage| stage.alpha.op));
        self.note(
            "argument",
            Source::ALL,
            Source::ALL.iter().copied().filter(|&source| live().any(|stage| stage.names(source))),
        );
        self.note("format", Format::ALL, textured().map(|(_, texture)| texture.format()));
        self.note("TEXCOORDINDEX", &numbers, sampled().map(|stage| stage.tex_coord_index));
        self.note("ADDRESSU", Address::ALL, sampled().map(|stage| stage.address_u));
        self.note("ADDRESSV", Address::ALL, sampled().map(|stage| stage.address_v));
        self.note("MAGFILTER", &MagFilter::ALL[..2], sampled().map(|stage| stage.mag_filter));
        self.note("MINFILTER", &MinFilter::ALL[..2], sampled().map(|stage| stage.min_filter));
        self.note("MIPFILTER", MipFilter::ALL, sampled().map(|stage| stage.mip_filter));
        self.features(
            "texture",
            &[
                ("COMPLEMENT", arguments().any(|argument| argument.complement)),
                ("ALPHAREPLICATE", arguments().any(|argument| argument.alpha_replicate)),
                ("none bound", live().any(|stage| stage.texture.is_none())),
                ("colour key", state.color_key_enable && textured().any(|(_, texture)| texture.color_key().is_some())),
                ("not square", textured().any(|(_, texture)| texture.width() != texture.height())),
                ("1024 wide", textured().any(|(_, texture)| texture.width() == MAX_TEXTURE_SIZE)),
                ("MIPMAPLODBIAS", sampled().any(|stage| stage.lod_bias != 0.0)),
                ("MAXMIPLEVEL", sampled().any(|stage| stage.max_mip_level > 0)),
                ("WRAP U", sampled().any(|stage| state.wrap[stage.tex_coord_index].u)),
                ("WRAP V", sampled().any(|stage| state.wrap[stage.tex_coord_index].v)),
            ],
        );
    }
}

impl Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (state, values) in &self.counts {
            let list: Vec<_> = values.iter().map(|(value, count)| format!("{value} ×{count}")).collect();
            writeln!(f, "{state:<16}{}", list.join(", "))?;
        }
        let all: usize = self.counts.values().map(BTreeMap::len).sum();
        write!(f, "{} of {all} values covered", all - self.missing().len())
    }
}
