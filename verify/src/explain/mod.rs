//! Tells why a pixel is what it is: each primitive and blit that touched it, with the model's and a device's
//! values after each stage.
//!
//! A device shows nothing but finished pixels, so each value is found by a *probe*: the primitive
//! is drawn alone, over the pixel that the model held before it, with the pipeline cut off after
//! the stage in question. That needs only a [`Device`], so it works on a board as in a simulation.

mod history;
mod probe;
mod restate;
mod sheet;
mod table;

use hal6_api::{Color, DepthStencil, Device, Error};
use hal6_golden_model::stages::pixel::output::Pixel;
use hal6_scene::{Result, Scene};

use history::{BlitVisit, Event, Visit};
use probe::{Probe, Reading};

/// A point in the pipeline at which a value can be read. They are listed in Direct3D's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PipelineStage {
    /// Whether the primitive covers the pixel.
    Coverage,
    /// A constant colour, with everything after the texture stages turned off. Every other colour is read through that
    /// path, so if this one is wrong they mean nothing. It is listed only if it is wrong.
    Constant,
    /// The depth code that is tested and written.
    Depth,
    /// The interpolated diffuse colour.
    Diffuse,
    /// The interpolated specular colour.
    Specular,
    /// The fog factor; 255 is no fog.
    FogFactor,
    /// The filtered texel of the numbered texture stage.
    Texel(usize),
    /// The result of the numbered texture stage.
    Combiner(usize),
    /// Whether the fragment survives the colour key.
    ColorKey,
    /// Whether it survives the stipple pattern or `STIPPLEDALPHA`.
    Stipple,
    /// Whether it passes the alpha test.
    AlphaTest,
    /// Whether it passes the stencil test.
    StencilTest,
    /// Whether it passes the depth test.
    DepthTest,
    /// The colour once the highlight is added.
    AddSpecular,
    /// The colour after fog.
    Fog,
    /// The colour after the blend.
    Blend,
    /// What the target holds.
    Stored,
}

/// What comes out of a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// Whether the fragment goes on.
    Passed(bool),
    /// A depth code or a fog factor.
    Code(u32),
    /// Red, green and blue.
    Rgb([u8; 3]),
    /// A colour with alpha.
    Color(Color),
    /// A pixel of the target.
    Pixel(Color, DepthStencil),
}

/// The model's and the device's value after one stage.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The stage.
    pub stage: PipelineStage,
    /// The model's value, or `None` if its fragment does not get this far.
    pub model: Option<Value>,
    /// The device's value, or `None` if its fragment does not get this far.
    pub device: Option<Value>,
    /// Whether the device's value is outside the [comparison](crate::compare)'s tolerance.
    pub differs: bool,
    /// What the model's stage worked with, such as its texture coordinates.
    note: String,
}

/// The trace of one primitive through the pipeline, or of one blit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passage {
    /// Where its command is in the scene file, such as `commands[3].draw`.
    pub place: String,
    /// Whether it is a blit, which has only the row of [`PipelineStage::Stored`].
    pub is_blit: bool,
    /// The name of its mesh, or of a blit's texture.
    pub mesh: String,
    /// Its number in the mesh, from 0.
    pub primitive: usize,
    /// The stages that its state turns on, in the order that they act.
    pub rows: Vec<Row>,
}

/// The history of one pixel. It displays as a table, with the first difference marked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// Each primitive or blit that covers the pixel on the model or on the device, in the order drawn.
    pub passages: Vec<Passage>,
    /// The pixel after the whole scene, drawn just as it is written.
    pub frame: Row,
}

impl Explanation {
    /// The first stage of the first primitive at which the device is wrong. Failing that, the
    /// pixel of the whole [frame](Self::frame), if it is wrong.
    pub fn first_difference(&self) -> Option<&Row> {
        self.passages.iter().flat_map(|passage| &passage.rows).chain([&self.frame]).find(|row| row.differs)
    }
}

/// Follows the pixel at column `x` and row `y` of the main target through a scene, on the model and on a device.
pub fn explain(scene: &Scene, x: u32, y: u32, device: &mut dyn Device) -> Result<Explanation> {
    let (width, height) = (scene.target.width, scene.target.height);
    if x >= width || y >= height {
        return Err(Error::Invalid(format!("the pixel {x},{y} is outside the {width}x{height} target")).into());
    }
    let whole = sheet::read(scene, &[(x, y)], device)?.remove(0);
    let events = history::events(scene, (x, y))?;
    let probes_of = |event: &Event| match event {
        Event::Primitive(visit) => probe::probes(visit),
        Event::Blit(_) => Vec::new(),
    };
    let probes: Vec<Vec<Probe>> = events.iter().map(probes_of).collect();
    let mut readings = sheet::run(&probes.iter().flatten().collect::<Vec<_>>(), (x, y), device)?.into_iter();

    let is_covered = |row: &Row| [row.model, row.device].contains(&Some(Value::Passed(true)));
    let mut passages = Vec::new();
    for (event, probes) in events.iter().zip(&probes) {
        passages.extend(match event {
            Event::Primitive(visit) => {
                Some(passage(visit, probes.iter().zip(&mut readings))).filter(|passage| is_covered(&passage.rows[0]))
            }
            Event::Blit(visit) => Some(blit_passage(visit, &sheet::read(&visit.alone, &[(x, y)], device)?[0])),
        });
    }
    let stored = |pixel: Pixel| Some(Value::Pixel(pixel.color, pixel.depth_stencil));
    Ok(Explanation {
        passages,
        frame: Row {
            stage: PipelineStage::Stored,
            model: stored(whole.model),
            device: stored(whole.device),
            differs: !whole.allowed.holds(whole.device),
            note: String::new(),
        },
    })
}

fn blit_passage(visit: &BlitVisit, reading: &Reading) -> Passage {
    let row = Row {
        stage: PipelineStage::Stored,
        model: Some(Value::Color(reading.model.color)),
        device: Some(Value::Color(reading.device.color)),
        differs: !reading.allowed.holds(reading.device),
        note: format!("texel {}, {}", visit.texel.0, visit.texel.1),
    };
    Passage { place: visit.location.clone(), is_blit: true, mesh: visit.texture.clone(), primitive: 0, rows: vec![row] }
}

fn passage<'a>(visit: &Visit, readings: impl Iterator<Item = (&'a Probe, Reading)>) -> Passage {
    let mut alive = [true; 2];
    let mut rows = Vec::new();
    for (probe, reading) in readings {
        let [model, device] = [(0, reading.model), (1, reading.device)].map(|(side, pixel)| {
            let value = (alive[side] || probe.stage == PipelineStage::Stored).then(|| probe.value(pixel));
            alive[side] &= value != Some(Value::Passed(false));
            value
        });
        let differs = !probe.allows(&reading) && model.zip(device).is_some_and(|(model, device)| model != device);
        if differs || (model.or(device).is_some() && probe.stage != PipelineStage::Constant) {
            rows.push(Row { stage: probe.stage, model, device, differs, note: table::note(probe.stage, visit) });
        }
    }
    Passage {
        place: visit.location.clone(),
        is_blit: false,
        mesh: visit.mesh.clone(),
        primitive: visit.primitive,
        rows,
    }
}
