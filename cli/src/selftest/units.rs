//! The last layers: a small scene for each unit of the pipeline, compared with the golden model's picture. Each scene
//! needs only its own unit and those before it in the list.

use hal6_api::glam::Mat4;
use hal6_api::{
    Address, Argument, Blend, Color, Compare, Cull, Device, Format, Light, MagFilter, Material, MinFilter, MipFilter,
    RenderState, StageState, StencilOp, Target, Texture, TextureOp, Transform,
};
use hal6_verify::compare::compare;
use hal6_verify::sketch::{Corner, Sketch, level, tl, xyz};

use super::diagnosis::{Diagnosis, Outcome};

/// Wider than a tile of either profile.
const TARGET: Target = Target::new(72, 20);

const ADVICE: &str = "run the same with --device sim. If that fails too, the RTL is at fault, and `hal6 verify --random \
                      20` will find a scene for `hal6 explain`. If not, timing or power is marginal: build with a lower \
                      `hal6 synth --clock`, and try another USB port";

pub struct Unit {
    pub name: &'static str,
    /// What its scene has.
    content: &'static str,
    draw: fn(&mut Sketch),
}

pub const UNITS: [Unit; 9] = [
    Unit { name: "tile buffer", content: "a clear", draw: |_| {} },
    Unit { name: "edge-walker", content: "plain triangles", draw: edge_walker },
    Unit { name: "interpolator", content: "Gouraud shading in perspective", draw: interpolator },
    Unit { name: "depth test", content: "crossing surfaces and a stencil", draw: depth_test },
    Unit { name: "lighting", content: "transformed vertices under two lights", draw: lighting },
    Unit { name: "clipper", content: "a triangle through the sides, front and back", draw: clipper },
    Unit { name: "combiner", content: "three stages without textures", draw: combiner },
    Unit { name: "sampler", content: "point, bilinear and trilinear samples of three formats", draw: sampler },
    Unit { name: "fog and blend", content: "a fogged, translucent, stippled surface", draw: fog_and_blend },
];

impl Unit {
    pub fn check(&self, device: &mut dyn Device) -> Outcome {
        let mut sketch = Sketch::new(TARGET);
        (self.draw)(sketch.clear(0xff35_6a9c).render([RenderState::CullMode(Cull::None)]));
        match compare(&sketch.scene, device) {
            Ok(comparison) if comparison.passed() => Ok(self.content.into()),
            Ok(comparison) => {
                let (name, count) = (self.name, comparison.mismatch_count());
                let first = comparison.mismatches.first().map_or(String::new(), |first| format!("; {first}"));
                let cause = format!("a fault in the {name}: {count} pixels of {} are wrong{first}", self.content);
                Err(Diagnosis::new(cause, ADVICE))
            }
            Err(error) => Err(Diagnosis::new(error.to_string(), ADVICE)),
        }
    }
}

/// A strip that covers most of the target and leans away to the right.
fn wall() -> [Corner; 4] {
    [tl(1.3, 18.6, 0.2), tl(2.1, 0.7, 0.2), tl(69.4, 16.2, 0.8).rhw(0.25), tl(70.8, 3.1, 0.8).rhw(0.25)]
}

fn colored_wall() -> [Corner; 4] {
    let colors = [0x20ff_0000, 0xc000_ff00, 0x7000_00ff, 0xffff_ff40];
    std::array::from_fn(|corner| wall()[corner].diffuse(colors[corner]))
}

fn edge_walker(sketch: &mut Sketch) {
    sketch.strip(&[tl(3.2, 1.1, 0.5), tl(70.5, 6.4, 0.5), tl(20.7, 11.9, 0.5)]);
    sketch.strip(&[tl(1.0, 14.0, 0.5), tl(1.0, 18.0, 0.5), tl(68.0, 18.0, 0.5)]);
}

fn interpolator(sketch: &mut Sketch) {
    sketch.strip(&colored_wall());
}

fn depth_test(sketch: &mut Sketch) {
    let crossing =
        [tl(5.0, 19.0, 0.9), tl(5.0, 0.0, 0.9), tl(71.0, 10.0, 0.1)].map(|corner| corner.diffuse(0xff80_4020));
    sketch.render([RenderState::StencilEnable(true), RenderState::StencilPass(StencilOp::Incr)]);
    sketch.strip(&wall()).strip(&crossing);
    sketch.render([RenderState::StencilFunc(Compare::Equal), RenderState::StencilRef(1)]).strip(&colored_wall());
}

fn lighting(sketch: &mut Sketch) {
    let corner = |x: f32, y: f32| xyz(x, y, 0.5).normal([0.6 * x, 0.6 * y, -0.7]);
    sketch.matrix(Transform::World, Mat4::from_rotation_z(0.2)).material(Material::matte([1.0, 0.8, 0.6]));
    let lamp = Light::point([0.1, 0.3, 0.6], [0.5, 0.0, -1.0]);
    sketch.lights([Light::directional([0.7, 0.5, 0.2], [0.5, 0.2, 1.0]), lamp]);
    sketch.strip(&[corner(-0.8, -0.7), corner(-0.8, 0.7), corner(0.8, -0.7), corner(0.8, 0.7)]);
}

fn clipper(sketch: &mut Sketch) {
    let corners = [xyz(-1.6, -0.9, -0.4), xyz(0.1, 2.3, 0.5), xyz(1.7, -1.4, 1.5)];
    sketch.strip(&std::array::from_fn::<_, 3, _>(|corner| corners[corner].diffuse(0xff00_0000 | 0xff << (8 * corner))));
}

fn combiner(sketch: &mut Sketch) {
    sketch.render([RenderState::TextureFactor(Color(0x60c0_9050))]);
    sketch.color_op(0, Argument::DIFFUSE, TextureOp::Modulate, Argument::TFACTOR);
    sketch.color_op(1, Argument::CURRENT, TextureOp::AddSigned, Argument::DIFFUSE);
    sketch.color_op(2, Argument::CURRENT, TextureOp::BlendDiffuseAlpha, Argument::TFACTOR).strip(&colored_wall());
}

fn sampler(sketch: &mut Sketch) {
    let noise = |x: u32, y: u32| (x * 61 + y * 1021 + 7).pow(2).wrapping_mul(0x9e37_79b1).rotate_left(11);
    let mipmapped =
        |format: Format| (0..4).map(|n| level(format, 8 >> n, 8 >> n, |x, y| noise(x + 9 * n, y))).collect();
    let blocks = (0..8).flat_map(|word| noise(word, 1).to_le_bytes()).collect();
    let linear = [StageState::MagFilter(MagFilter::Linear), StageState::MinFilter(MinFilter::Linear)];
    let bands = [
        (Format::Dxt1, vec![blocks], vec![], 1.0),
        (Format::A8R8G8B8, mipmapped(Format::A8R8G8B8), linear.to_vec(), 1.3),
        (Format::R5G6B5, mipmapped(Format::R5G6B5), vec![StageState::MipFilter(MipFilter::Linear)], 14.0),
    ];
    sketch.color_op(0, Argument::TEXTURE, TextureOp::SelectArg1, Argument::DIFFUSE);
    sketch.stage(0, [StageState::Address(Address::Mirror)]);
    for (band, (format, levels, filters, repeats)) in (0u8..).zip(bands) {
        let texture = Texture::new(format, 8, 8, levels).expect("its levels have the right sizes");
        let corner =
            |[u, v]: [f32; 2]| tl(72.0 * u, 6.5 * (f32::from(band) + v), 0.5).uv([repeats * u + 0.03, v + 0.01]);
        sketch.bind(0, texture).stage(0, filters).strip(&[[0.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0]].map(corner));
    }
}

fn fog_and_blend(sketch: &mut Sketch) {
    sketch.render([
        RenderState::FogEnable(true),
        RenderState::FogColor(Color(0xff90_a0b0)),
        RenderState::FogTableMode(hal6_api::FogMode::Linear),
        RenderState::AlphaBlendEnable(true),
        RenderState::SrcBlend(Blend::SrcAlpha),
        RenderState::DestBlend(Blend::InvSrcAlpha),
        RenderState::StippleEnable(true),
    ]);
    sketch.render((0..32).map(|row| RenderState::StipplePattern(row, 0x7777_7777u32.rotate_left(row as u32))));
    sketch.strip(&colored_wall());
}
