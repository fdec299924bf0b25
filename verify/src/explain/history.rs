//! Finds the primitives that may touch a pixel, and what the model held there before each.

use std::collections::BTreeMap;

use hal6_api::{DrawFlags, Stage, State, Texture, Vertices, Viewport};
use hal6_golden_model::stages::context::Context;
use hal6_golden_model::stages::geometry::{assembly, transform};
use hal6_golden_model::stages::pixel::depth;
use hal6_golden_model::stages::pixel::output::Pixel;
use hal6_golden_model::{GoldenModel, Step};
use hal6_scene::{Mesh, Result, Scene};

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
    pub place: String,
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

pub fn contains(viewport: &Viewport, (x, y): (u32, u32)) -> bool {
    (viewport.x..viewport.x + viewport.width).contains(&x) && (viewport.y..viewport.y + viewport.height).contains(&y)
}

/// In the order drawn, each primitive that the model has on the pixel or on one of its neighbours.
/// A device may put an edge on the other side of the pixel's centre.
pub fn visits(scene: &Scene, pixel: (u32, u32)) -> Result<Vec<Visit>> {
    let mut nearby = nearby(scene, pixel)?.into_iter().peekable();
    let mut visits = Vec::new();
    let (mut held, mut depth_writer, mut draw) = (Pixel::fresh(scene.target.format), None, 0);
    walk(scene, |command, action| {
        match action {
            Action::Clear(clear, state) if contains(&state.viewport, pixel) => {
                held = held.cleared(clear, scene.target.format);
                depth_writer.take_if(|_| clear.z.is_some());
            }
            Action::Draw(name, context) => {
                while let Some(((_, primitive), steps)) = nearby.next_if(|((of_draw, _), _)| *of_draw == draw) {
                    let call = Call::new(context, &scene.meshes[name], primitive)?;
                    let (before, writer) = (held, depth_writer.clone());
                    for step in &steps {
                        match *step {
                            Step::Written { color, depth_stencil } => held = Pixel { color, depth_stencil },
                            Step::Blended(_) if depth::writes(&call.state) => depth_writer = Some(call.clone()),
                            _ => {}
                        }
                    }
                    let (place, mesh) = (scene.place_of(command), name.into());
                    visits.push(Visit { place, mesh, primitive, call, steps, before, depth_writer: writer });
                }
                draw += 1;
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(visits)
}

/// By draw and primitive, the steps on the pixel of everything that covers it or a neighbour.
fn nearby(scene: &Scene, (x, y): (u32, u32)) -> Result<BTreeMap<(usize, usize), Vec<Step>>> {
    let mut nearby = BTreeMap::<_, Vec<_>>::new();
    let mut model = GoldenModel::new();
    for row in y.saturating_sub(1)..=y + 1 {
        for column in x.saturating_sub(1)..=x + 1 {
            model.watch(column, row);
            scene.play(&mut model)?;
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
