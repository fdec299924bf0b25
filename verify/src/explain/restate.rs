//! Writes a call's whole state into a scene, so that nothing is left of the call before it.

use hal6_api::{Change, LightState, MAX_STAGES, Stage, StageState, State, Texture, TextureOp, Transform};
use hal6_scene::Command;

use super::history::Call;
use crate::sketch::Sketch;

/// Adds the call's state and its draw.
pub fn draw(sketch: &mut Sketch, Call { state, stages, flags, mesh, .. }: &Call) {
    geometry_state(sketch, state);
    sketch.render(state.render_states());
    for (number, (stage, texture)) in stages.iter().enumerate() {
        stage_state(sketch, number, stage);
        let name = texture.as_ref().map(|texture| name_of(sketch, texture));
        sketch.command(Command::Texture(number, name));
    }
    if stages.len() < MAX_STAGES {
        sketch.stage(stages.len(), [StageState::ColorOp(TextureOp::Disable)]);
    }
    let name = format!("mesh{}", sketch.scene.meshes.len());
    sketch.scene.meshes.insert(name.clone(), mesh.clone());
    sketch.command(Command::Draw(name, *flags));
}

/// The scene's name for a texture, which it holds once however often it is bound.
fn name_of(sketch: &mut Sketch, texture: &Texture) -> String {
    let textures = &mut sketch.scene.textures;
    let known = textures.iter().find(|(_, known)| *known == texture);
    let name = known.map_or_else(|| format!("texture{}", textures.len()), |(name, _)| name.clone());
    textures.insert(name.clone(), texture.clone());
    name
}

fn geometry_state(sketch: &mut Sketch, state: &State) {
    use LightState as L;
    sketch
        .set(Change::Viewport(state.viewport))
        .matrix(Transform::World, state.world)
        .matrix(Transform::View, state.view)
        .matrix(Transform::Projection, state.projection)
        .set(Change::Material(state.material))
        .set(Change::Lights(state.lights.clone()))
        .light_states([
            L::Ambient(state.ambient),
            L::ColorVertex(state.color_vertex),
            L::FogMode(state.vertex_fog.mode),
            L::FogStart(state.vertex_fog.start),
            L::FogEnd(state.vertex_fog.end),
            L::FogDensity(state.vertex_fog.density),
        ]);
}

fn stage_state(sketch: &mut Sketch, number: usize, stage: &Stage) {
    use StageState as S;
    let [[m00, m01], [m10, m11]] = stage.bump_matrix;
    sketch
        // A live stage has legacy MODULATE written out already. Changing ALPHAOP turns that special case off.
        .stage(number, [S::AlphaOp(TextureOp::Disable)])
        .color_op(number, stage.color.arg1, stage.color.op, stage.color.arg2)
        .alpha_op(number, stage.alpha.arg1, stage.alpha.op, stage.alpha.arg2)
        .stage(number, [S::BumpEnvMat00(m00), S::BumpEnvMat01(m01), S::BumpEnvMat10(m10), S::BumpEnvMat11(m11)])
        .stage(
            number,
            [
                S::BumpEnvLScale(stage.bump_luminance_scale),
                S::BumpEnvLOffset(stage.bump_luminance_offset),
                S::TexCoordIndex(stage.tex_coord_index),
                S::AddressU(stage.address_u),
                S::AddressV(stage.address_v),
                S::BorderColor(stage.border_color),
                S::MagFilter(stage.mag_filter),
                S::MinFilter(stage.min_filter),
                S::MipFilter(stage.mip_filter),
                S::MipMapLodBias(stage.lod_bias),
                S::MaxMipLevel(stage.max_mip_level),
            ],
        );
}
