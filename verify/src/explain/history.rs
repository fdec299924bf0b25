//! Finds the primitives and blits that may touch a pixel, and what the model held there before each.

use std::collections::BTreeMap;

use hal6_api::{Clear, DrawFlags, Stage, State, Texture, Vertices, Viewport};
use hal6_golden_model::stages::blit;
use hal6_golden_model::stages::context::Context;
use hal6_golden_model::stages::geometry::{assembly, transform};
use hal6_golden_model::stages::pixel::depth;
use hal6_golden_model::stages::pixel::output::Pixel;
use hal6_golden_model::{GoldenModel, Step};
use hal6_scene::{Command, Mesh, Result, Scene};

use crate::play::{Playback, play};
use crate::sketch::Sketch;
use crate::walk::{Action, walk};

/// A draw of one primitive, with all that it depends on.
#[derive(Clone, Debug)]
pub struct Call {
    pub state: State,
    /// The live texture stages, each with its texture.
    pub stages: Vec<(Stage, Option<Texture>)>,
    pub flags: DrawFlags,
    pub mesh: Mesh,
    /// Whether it is clipped to the guard band or to the target, which do not move with the viewport.
    pub is_anchored: bool,
}

impl Call {
    /// The draw of a mesh's numbered primitive and nothing else.
    fn new(context: &Context, mesh: &Mesh, number: usize) -> Result<Self> {
        let format = mesh.vertices.format();
        let indices = assembly::corners(mesh.primitive, mesh.indices.as_deref(), number);
        let vertices = Vertices::new(format, indices.map(|index| mesh.vertices[index]).collect())?;
        let corners = vertices.iter().map(|vertex| transform::transform_and_light(context, vertex)).collect();
        let is_clipped = assembly::to_screen(context, corners).iter().any(|vertex| vertex.clipped);
        Ok(Self {
            state: context.state.clone(),
            stages: context.stages.clone(),
            flags: context.flags,
            mesh: Mesh { primitive: mesh.primitive.list(), vertices, indices: None },
            is_anchored: is_clipped && (format.transformed || context.flags.do_not_clip),
        })
    }
}

/// A primitive on or beside the pixel.
#[derive(Debug)]
pub struct Visit {
    /// Where its draw command is written.
    pub location: String,
    pub mesh: String,
    pub primitive: usize,
    pub call: Call,
    /// What the model did with its fragment. Empty if it has none on the pixel.
    pub steps: Vec<Step>,
    /// The model's pixel before it.
    pub before: Pixel,
    /// The primitive whose depth that pixel holds, unless it holds a cleared one.
    pub depth_writer: Option<Call>,
}

/// A blit over the pixel.
#[derive(Debug)]
pub struct BlitVisit {
    /// Where its command is written.
    pub location: String,
    pub texture: String,
    /// The texel that the pixel takes.
    pub texel: (u32, u32),
    /// The blit alone, of the model's texels, over the model's pixel before it.
    pub alone: Scene,
}

/// What may change the pixel, other than a clear.
#[derive(Debug)]
pub enum Event {
    Primitive(Box<Visit>),
    Blit(Box<BlitVisit>),
}

pub fn contains(viewport: &Viewport, (x, y): (u32, u32)) -> bool {
    (viewport.x..viewport.x + viewport.width).contains(&x) && (viewport.y..viewport.y + viewport.height).contains(&y)
}

/// In the order drawn on the main target, each blit over the pixel, and each primitive that the model has on it
/// or on one of its neighbours. A device may put an edge on the other side of the pixel's centre.
pub fn events(scene: &Scene, pixel: (u32, u32)) -> Result<Vec<Event>> {
    let mut nearby = nearby(scene, pixel)?.into_iter().peekable();
    let mut events = Vec::new();
    let (mut held, mut depth_writer, mut draw) = (Pixel::fresh(scene.target.format), None, 0);
    let mut model = GoldenModel::new();
    let mut on_model = Playback::new(scene, &mut model);
    walk(scene, |site, action| {
        let location = || scene.location_of(site.command);
        match action {
            Action::Copy { texture, source, x, y } => {
                let pixels = on_model.after(site.command)?.read_color_rect(source)?;
                texture.copy_pixels(x, y, [&pixels; 2])?;
            }
            Action::Draw { .. } if site.further.is_some() => {
                while nearby.next_if(|((of_draw, _), _)| *of_draw == draw).is_some() {}
                draw += 1;
            }
            _ if site.further.is_some() => {}
            Action::Clear(clear, viewport) if contains(&viewport, pixel) => {
                held = held.cleared(clear, scene.target.format);
                depth_writer.take_if(|_| clear.z.is_some());
            }
            Action::Blit { name, texture, source, to, keyed } => {
                if let Some((_, texel)) = blit::texels(source, to).find(|&(at, _)| at == pixel) {
                    let mut sketch = Sketch::new(scene.target);
                    let copy = sketch.declare(texture.low.clone());
                    sketch.command(Command::Clear(Clear::all(held.color)));
                    sketch.command(Command::Blit { texture: copy, source: Some(source), to, keyed });
                    let visit = BlitVisit { location: location(), texture: name.into(), texel, alone: sketch.scene };
                    events.push(Event::Blit(Box::new(visit)));
                    let mut written = blit::pixels(&texture.low, source, to, keyed, scene.target.format);
                    held.color = written.find(|&(at, _)| at == pixel).map_or(held.color, |(_, color)| color);
                }
            }
            Action::Draw { name, mesh, context, .. } => {
                while let Some(((_, primitive), steps)) = nearby.next_if(|((of_draw, _), _)| *of_draw == draw) {
                    let call = Call::new(context, mesh, primitive)?;
                    let (before, writer) = (held, depth_writer.clone());
                    for step in &steps {
                        match *step {
                            Step::Written { color, depth_stencil } => held = Pixel { color, depth_stencil },
                            Step::Blended(_) if depth::writes(&call.state) => depth_writer = Some(call.clone()),
                            _ => {}
                        }
                    }
                    let (location, mesh) = (location(), name.into());
                    let visit = Visit { location, mesh, primitive, call, steps, before, depth_writer: writer };
                    events.push(Event::Primitive(Box::new(visit)));
                }
                draw += 1;
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(events)
}

/// By draw and primitive, the steps on the pixel of everything that covers it or a neighbour.
fn nearby(scene: &Scene, (x, y): (u32, u32)) -> Result<BTreeMap<(usize, usize), Vec<Step>>> {
    let mut nearby = BTreeMap::<_, Vec<_>>::new();
    let mut model = GoldenModel::new();
    for row in y.saturating_sub(1)..=y + 1 {
        for column in x.saturating_sub(1)..=x + 1 {
            model.watch(column, row);
            play(scene, &mut model)?;
            for fragment in model.trace() {
                let steps = nearby.entry((fragment.draw, fragment.primitive)).or_default();
                if (column, row) == (x, y) {
                    steps.extend(&fragment.steps);
                }
            }
        }
    }
    Ok(nearby)
}
