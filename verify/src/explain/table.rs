//! An explanation as text.

use std::fmt::{self, Display, Formatter};

use hal6_api::{DepthStencil, TextureOp};
use hal6_golden_model::Step;

use super::history::Visit;
use super::{Explanation, PipelineStage, Row, Value};

/// What a stage worked with on the model.
pub fn note(stage: PipelineStage, Visit { call, steps, before, .. }: &Visit) -> String {
    let state = &call.state;
    match stage {
        PipelineStage::Texel(number) => {
            let sampled = steps.iter().rev().find_map(|step| match *step {
                Step::Sampled { stage, uv, lod, .. } if stage == number => Some((uv, lod)),
                _ => None,
            });
            sampled.map_or(String::new(), |(uv, lod)| format!("at {:.4}, {:.4}, level {lod:.2}", uv.x, uv.y))
        }
        PipelineStage::Combiner(number) => match &call.stages[number].0 {
            stage if stage.color.op == TextureOp::DotProduct3 => stage.color.op.to_string(),
            stage => format!("{}, alpha {}", stage.color.op, stage.alpha.op),
        },
        PipelineStage::AlphaTest => format!("{} {}", state.alpha_func, state.alpha_ref),
        PipelineStage::StencilTest => {
            format!("{} {} {}", state.stencil.reference, state.stencil.func, before.depth_stencil.stencil)
        }
        PipelineStage::DepthTest => format!("{} {}", state.z_func, before.depth_stencil.depth),
        PipelineStage::Fog => format!("towards {}", state.fog_color),
        PipelineStage::Blend => {
            let (source, dest) = state.blend_factors();
            format!("{source}, {dest} over {}", before.color)
        }
        _ => String::new(),
    }
}

impl Display for PipelineStage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Coverage => "coverage",
            Self::Constant => "constant colour",
            Self::Depth => "depth",
            Self::Diffuse => "diffuse",
            Self::Specular => "specular",
            Self::FogFactor => "fog factor",
            Self::Texel(number) => return f.pad(&format!("stage {number} texel")),
            Self::Combiner(number) => return f.pad(&format!("stage {number} result")),
            Self::ColorKey => "colour key",
            Self::Stipple => "stipple",
            Self::AlphaTest => "alpha test",
            Self::StencilTest => "stencil test",
            Self::DepthTest => "depth test",
            Self::AddSpecular => "add specular",
            Self::Fog => "fog",
            Self::Blend => "blend",
            Self::Stored => "stored",
        })
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let channels = |channels: &[u8]| channels.iter().map(|code| format!("{code:3}")).collect::<Vec<_>>().join(" ");
        f.pad(&match *self {
            Self::Passed(passed) => if passed { "pass" } else { "fail" }.into(),
            Self::Code(code) => code.to_string(),
            Self::Rgb(rgb) => channels(&rgb),
            Self::Color(color) => channels(&color.to_rgba()),
            Self::Pixel(color, DepthStencil { depth, stencil }) => {
                format!("{} z {depth} s {stencil}", channels(&color.to_rgba()))
            }
        })
    }
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let first = self.first_difference();
        let line = |f: &mut Formatter<'_>, mark: &str, [stage, model, device, note]: [&str; 4]| {
            writeln!(f, "{}", format!("{mark:2} {stage:16}{model:33}{device:33}{note}").trim_end())
        };
        let row = |f: &mut Formatter<'_>, row: &Row| {
            let [model, device] = [row.model, row.device].map(|value| value.map_or("-".into(), |v| v.to_string()));
            let is_first = first.is_some_and(|first| std::ptr::eq(first, row));
            let mark = if is_first {
                ">>"
            } else if row.differs {
                "!"
            } else {
                ""
            };
            line(f, mark, [&row.stage.to_string(), &model, &device, &row.note])
        };

        line(f, "", ["", "model (R G B A)", "device", ""])?;
        for passage in &self.passages {
            if passage.is_blit {
                writeln!(f, "{}: texture {:?}", passage.place, passage.mesh)?;
            } else {
                writeln!(f, "{}: mesh {:?}, primitive {}", passage.place, passage.mesh, passage.primitive)?;
            }
            passage.rows.iter().try_for_each(|each| row(f, each))?;
        }
        if self.passages.is_empty() {
            writeln!(f, "no primitive covers the pixel")?;
        }
        writeln!(f, "the whole frame")?;
        row(f, &self.frame)?;

        let culprit = self.passages.iter().find(|passage| passage.rows.iter().any(|row| row.differs));
        match (first, culprit) {
            (None, _) => write!(f, "\nNo difference beyond rounding."),
            (
                Some(Row {
                    stage: PipelineStage::Constant,
                    model: Some(Value::Color(model)),
                    device: Some(Value::Color(device)),
                    ..
                }),
                _,
            ) => {
                let suspects = if model.to_rgba()[3] == device.to_rgba()[3] {
                    "Its alpha is right, which points to the fog stage: only specular and fog leave alpha alone"
                } else {
                    "Suspect the combiner, the blend or the target"
                };
                write!(f, "\nFirst difference (>>): a constant colour changes with every stage off. {suspects}.")
            }
            (Some(_), Some(passage)) if passage.is_blit => {
                write!(f, "\nFirst difference (>>): the blit of {}.", passage.place)
            }
            (Some(row), Some(passage)) => {
                write!(
                    f,
                    "\nFirst difference (>>): {}, in primitive {} of {}.",
                    row.stage, passage.primitive, passage.place
                )
            }
            (Some(_), None) => write!(
                f,
                "\nEach primitive is right when drawn alone, but the whole frame is not (>>). \
                 Suspect a clear, binning, a cache, an update, a copy or the order of drawing."
            ),
        }
    }
}
