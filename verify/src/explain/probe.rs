//! Probes: for each stage, the state that cuts the pipeline off after it, and how to read the result.

use hal6_api::{
    Argument, Color, Compare, DepthBuffer, DepthStencil, Operation, PixelOrder, Stage, Stencil, StencilOp,
    TargetFormat, Texture,
};
use hal6_golden_model::stages::pixel::output::Pixel;

use super::PipelineStage::{self, *};
use super::Value;
use super::history::{Call, Visit};
use crate::tolerance::Outcomes;

/// Each bit is set in some channel of it, and clear in another.
const CONSTANT: Color = Color(0x963c_a55a);

/// One pixel on the model and on a device.
#[derive(Debug)]
pub struct Reading {
    pub model: Pixel,
    pub device: Pixel,
    /// The device's tolerance.
    pub allowed: Outcomes,
}

/// A draw that leaves one stage's value in a pixel.
#[derive(Debug)]
pub struct Probe {
    pub stage: PipelineStage,
    /// What the pixel is cleared to first.
    pub before: Pixel,
    /// Puts the device's own depth in the pixel, since a second pass must meet the very same code.
    pub depth_writer: Option<Call>,
    pub call: Call,
}

impl Probe {
    /// The stage's value, from the pixel that the probe leaves.
    pub fn value(&self, pixel: Pixel) -> Value {
        let [red, green, blue, alpha] = pixel.color.to_rgba();
        match self.stage {
            stage if is_test(stage) => Value::Passed(pixel.depth_stencil.stencil != self.before.depth_stencil.stencil),
            Depth => Value::Code(pixel.depth_stencil.depth),
            Specular => Value::Rgb([red, green, blue]),
            FogFactor => Value::Code(alpha.into()),
            Stored => Value::Pixel(pixel.color, pixel.depth_stencil),
            _ => Value::Color(pixel.color),
        }
    }

    /// Whether the part of the device's pixel that holds the value is within tolerance, whatever the rest is.
    pub fn allows(&self, Reading { device, allowed, .. }: &Reading) -> bool {
        allowed.iter().any(|outcome| {
            let mut pixel = Pixel {
                color: outcome.color[0],
                depth_stencil: DepthStencil { depth: outcome.depth[0], stencil: outcome.stencil },
            };
            match self.stage {
                stage if is_test(stage) => pixel.depth_stencil.stencil = device.depth_stencil.stencil,
                Depth => pixel.depth_stencil.depth = device.depth_stencil.depth,
                Stored => pixel = *device,
                _ => pixel.color = device.color,
            }
            allowed.holds(pixel)
        })
    }
}

/// A probe for each stage that affects a primitive's fragment.
pub fn probes(visit: &Visit) -> Vec<Probe> {
    let stages = if visit.steps.is_empty() { vec![Coverage, Stored] } else { active_stages(&visit.call) };
    let probe = |stage| Probe {
        stage,
        before: visit.before,
        depth_writer: visit
            .depth_writer
            .as_ref()
            .filter(|_| matches!(stage, DepthTest | Stored))
            .map(|call| cut(call, Depth)),
        call: cut(&visit.call, stage),
    };
    stages.into_iter().map(probe).collect()
}

fn active_stages(Call { state, stages, .. }: &Call) -> Vec<PipelineStage> {
    let has_depth = state.z_enable != DepthBuffer::Off;
    let mut list = vec![
        (Coverage, true),
        (Constant, true),
        (Depth, has_depth),
        (Diffuse, true),
        (Specular, state.needs_specular()),
        (FogFactor, state.needs_fog_factor()),
    ];
    for (number, (_, texture)) in stages.iter().enumerate() {
        // The signed texel of a bump map is no colour. It shows in the next stage's texel.
        list.push((Texel(number), texture.as_ref().is_some_and(|texture| !texture.format().is_bump())));
        list.push((Combiner(number), true));
    }
    let has_key = stages.iter().any(|(_, texture)| texture.as_ref().and_then(Texture::color_key).is_some());
    list.extend([
        (ColorKey, state.color_key_enable && has_key),
        (Stipple, state.stipple_enable || state.stippled_alpha),
        (AlphaTest, state.alpha_test_enable),
        (StencilTest, state.stencil.enable),
        (DepthTest, has_depth),
    ]);
    let enabled = |stage| match stage {
        AddSpecular => state.specular_enable,
        Fog => state.fog_enable,
        _ => state.alpha_blend_enable,
    };
    list.extend(finish(state.pixel_order).map(|stage| (stage, enabled(stage))));
    list.push((Stored, true));
    list.into_iter().filter_map(|(stage, active)| active.then_some(stage)).collect()
}

/// The last three stages, in the order that they act.
fn finish(order: PixelOrder) -> [PipelineStage; 3] {
    match order {
        PixelOrder::Direct3D => [AddSpecular, Fog, Blend],
        PixelOrder::BlendFirst => [Blend, AddSpecular, Fog],
    }
}

fn is_test(stage: PipelineStage) -> bool {
    matches!(stage, Coverage | ColorKey | Stipple | AlphaTest | StencilTest | DepthTest)
}

/// The call with everything turned off that would hide the result of `stage`.
fn cut(whole: &Call, stage: PipelineStage) -> Call {
    let mut call = whole.clone();
    if stage == Stored {
        return call;
    }
    let Call { state, stages, .. } = &mut call;
    state.target.format = TargetFormat::A8R8G8B8;
    state.dither_enable = false;

    match stage {
        Coverage | Depth | StencilTest | DepthTest => *stages = show(Argument::TFACTOR, Argument::TFACTOR),
        Constant => (*stages, state.texture_factor) = (show(Argument::TFACTOR, Argument::TFACTOR), CONSTANT),
        Diffuse => *stages = show(Argument::DIFFUSE, Argument::DIFFUSE),
        Specular => *stages = show(Argument::SPECULAR, Argument::TFACTOR),
        FogFactor => *stages = show(Argument::TFACTOR, Argument::SPECULAR),
        Texel(number) => {
            stages.truncate(number + 1);
            select(&mut stages[number].0, Argument::TEXTURE, Argument::TEXTURE);
        }
        Combiner(number) => stages.truncate(number + 1),
        _ => {}
    }

    state.color_key_enable &= stage == ColorKey;
    state.stipple_enable &= stage == Stipple;
    state.stippled_alpha &= stage == Stipple;
    state.alpha_test_enable &= stage == AlphaTest;
    // A fragment that passes the one test that is left says so by changing the stencil value.
    state.stencil = Stencil {
        enable: is_test(stage),
        func: if stage == StencilTest { state.stencil.func } else { Compare::Always },
        write_mask: 0xff,
        fail: StencilOp::Keep,
        z_fail: StencilOp::Keep,
        pass: StencilOp::Incr,
        ..state.stencil
    };
    state.z_write_enable = stage == Depth;
    match stage {
        Depth => state.z_func = Compare::Always,
        DepthTest => {}
        _ => state.z_enable = DepthBuffer::Off,
    }

    let order = finish(state.pixel_order);
    let reached = order.iter().position(|&last| last == stage).map_or(&[][..], |last| &order[..=last]);
    state.specular_enable &= reached.contains(&AddSpecular);
    state.fog_enable &= reached.contains(&Fog);
    state.alpha_blend_enable &= reached.contains(&Blend);
    call
}

/// A single stage that puts out two arguments.
fn show(color: Argument, alpha: Argument) -> Vec<(Stage, Option<Texture>)> {
    let mut stage = Stage::new(0);
    select(&mut stage, color, alpha);
    vec![(stage, None)]
}

fn select(stage: &mut Stage, color: Argument, alpha: Argument) {
    [stage.color, stage.alpha] = [color, alpha].map(|arg1| Operation { arg1, ..Operation::PASS });
}
