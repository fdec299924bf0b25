//! Random scenes of several frames, whose resources change between the draws that use them.

use std::collections::BTreeMap;

use hal6_api::glam::{Mat4, Vec3};
use hal6_api::{
    Address, Argument, Change, Clear, Color, Cull, DepthBuffer, DrawFlags, Fill, Format, MagFilter, MinFilter,
    MipFilter, Rect, RenderState as R, StageState as S, Target, TargetFormat, Texture, TextureOp, Transform, Viewport,
    Wrap,
};
use hal6_scene::{Command, Scene};

use super::changes::{self, COPY_FORMATS};
use super::dice::Dice;
use super::{geometry, states, textures};
use crate::sketch::{Sketch, tl};

/// The name of the one further target.
const FURTHER: &str = "further";

/// The scene of a seed: 2 to 4 frames on a target of 26×26 to 72×40 pixels, with updates, blits and copies.
///
/// A seed gives the same scene each time, but may give another in a later version.
pub fn frames(seed: u64) -> Scene {
    let mut generator = Generator::new(seed);
    let count = generator.dice.pick(&[2, 2, 3, 3, 4]);
    let mut last = Vec::new();
    for number in 0..count {
        let start = generator.sketch.scene.commands.len();
        if number > 0 && generator.dice.chance(0.3) {
            generator.repeat(last);
        } else {
            generator.frame(number == 0);
        }
        last = generator.sketch.scene.commands[start..].to_vec();
        generator.end_frame(number + 1 == count);
    }
    let mut scene = generator.sketch.scene;
    scene.description = format!("random frames {seed}");
    scene.remove_unused();
    scene
}

struct Generator {
    dice: Dice,
    /// Its scene's target is the selected one, which cameras and rectangles are aimed at.
    sketch: Sketch,
    /// The textures that are drawn with, each with the colour key that it has now.
    keys: BTreeMap<String, Option<u32>>,
    /// A texture that holds a part of the frame before, which the next frame shows.
    kept: Option<String>,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut target = |widest| Target {
            width: dice.count(26..=widest) as u32,
            height: dice.count(26..=40) as u32,
            format: dice.pick(TargetFormat::ALL),
        };
        let mut sketch = Sketch::new(target(72));
        sketch.scene.targets.insert(FURTHER.into(), target(40));
        let mut generator = Self { dice, sketch, keys: BTreeMap::new(), kept: None };

        let copied = generator.dice.pick(&COPY_FORMATS);
        let second = generator.dice.mostly(0.5, copied, &COPY_FORMATS);
        let any = generator.dice.pick(Format::ALL);
        for (format, longest) in [(copied, 32), (second, 16), (Format::P8, 16), (any, 16)] {
            generator.declare(format, longest);
        }
        generator
    }

    fn declare(&mut self, format: Format, longest: u32) {
        let dice = &mut self.dice;
        let (size, levels) = if !format.is_compressed() && dice.chance(0.35) {
            ([(); 2].map(|()| dice.count(3..=longest as usize) as u32), 1)
        } else {
            let size = [(); 2].map(|()| longest >> dice.count(0..=2));
            (size, dice.mostly(0.5, 1, &[2, size[0].max(size[1]).ilog2() as usize + 1]))
        };
        let texture = textures::noise(dice, format, size, levels, 0.5);
        let name = format!("texture{}", self.sketch.scene.textures.len());
        self.keys.insert(name.clone(), texture.color_key());
        self.sketch.scene.textures.insert(name, texture);
    }

    /// The name and the declared contents of a texture that is `suitable`.
    fn pick_texture(&mut self, suitable: impl Fn(Format) -> bool) -> (String, Texture) {
        let textures = &self.sketch.scene.textures;
        let names: Vec<_> = self.keys.keys().filter(|name| suitable(textures[*name].format())).collect();
        let name = self.dice.pick(&names);
        (name.clone(), textures[name].clone())
    }

    fn frame(&mut self, is_first: bool) {
        if self.dice.chance(0.15) {
            let (name, _) = self.pick_texture(|_| true);
            self.sketch.command(Command::PreloadTexture(name));
        }
        self.clear(if is_first { 0.9 } else { 0.4 });
        for _ in 0..self.dice.count(1..=2) {
            match self.dice.count(0..=9) {
                0..=3 => self.change_between_uses(),
                4..=6 => self.draw_mesh(),
                7 => {
                    self.draw_mesh();
                    self.copy_and_show();
                }
                _ => self.use_further_target(),
            }
        }
    }

    /// Clears everything with this probability, or else depth alone or nothing.
    fn clear(&mut self, probability: f32) {
        self.cover_target();
        if self.dice.chance(probability) {
            self.sketch.clear(self.dice.color());
        } else if self.dice.chance(0.5) {
            self.sketch.clear_depth(1.0);
        }
    }

    fn cover_target(&mut self) {
        let Target { width, height, .. } = self.sketch.scene.target;
        self.sketch.set(Change::Viewport(Viewport::new(0, 0, width, height)));
    }

    /// Makes the last frame's calls again, from a camera that has moved a little.
    fn repeat(&mut self, last: Vec<Command>) {
        let rotation =
            Mat4::from_rotation_y(self.dice.real(-0.15, 0.15)) * Mat4::from_rotation_z(self.dice.real(-0.3, 0.3));
        for mut command in last {
            match &mut command {
                Command::Set(Change::Transform(Transform::View, view)) => *view = rotation * *view,
                Command::Clear(Clear { color: Some(color), .. }) if self.dice.chance(0.5) => {
                    *color = Color(self.dice.color());
                }
                Command::ColorKey(name, key) => drop(self.keys.insert(name.clone(), *key)),
                Command::Blit { texture, keyed, .. } => *keyed &= self.keys[texture].is_some(),
                _ => {}
            }
            self.sketch.command(command);
        }
    }

    /// Shows what was kept of the frame before, and presents. So the last picture depends on the earlier
    /// frames even where it was cleared, and nothing need be read back to check them.
    fn end_frame(&mut self, is_last: bool) {
        if let Some(name) = self.kept.take() {
            self.show(&name);
        }
        let (keeps, before_present) = (!is_last && self.dice.chance(0.6), self.dice.chance(0.6));
        if keeps && before_present {
            self.kept = Some(self.copy());
        }
        if !is_last || self.dice.chance(0.7) {
            self.sketch.command(Command::Present);
        }
        if keeps && !before_present {
            self.kept = Some(self.copy());
        }
    }

    fn change_between_uses(&mut self) {
        let (name, _) = self.pick_texture(|_| true);
        if self.dice.chance(0.7) {
            self.show(&name);
        }
        for _ in 0..self.dice.count(1..=2) {
            self.change_texture(&name);
        }
        self.show(&name);
    }

    fn change_texture(&mut self, name: &str) {
        let Self { dice, sketch, keys, .. } = self;
        let texture = &sketch.scene.textures[name];
        let format = texture.format();
        let command = if format == Format::P8 && dice.chance(0.55) {
            changes::palette(dice, name, texture)
        } else if !format.is_compressed() && !format.is_bump() && dice.chance(0.25) {
            let key = changes::color_key(dice, texture, keys[name]);
            keys.insert(name.into(), key);
            Command::ColorKey(name.into(), key)
        } else {
            changes::update(dice, &mut sketch.scene, name)
        };
        sketch.command(command);
    }

    /// Copies part of the selected target to a texture, and gives its name.
    fn copy(&mut self) -> String {
        let (name, texture) = self.pick_texture(|format| COPY_FORMATS.contains(&format));
        self.sketch.command(changes::copy(&mut self.dice, self.sketch.scene.target, &name, &texture));
        if self.dice.chance(0.3) {
            self.change_texture(&name);
        }
        name
    }

    fn copy_and_show(&mut self) {
        let name = self.copy();
        self.show(&name);
    }

    fn use_further_target(&mut self) {
        let further = self.sketch.scene.targets[FURTHER];
        let main = std::mem::replace(&mut self.sketch.scene.target, further);
        self.sketch.command(Command::SelectTarget(Some(FURTHER.into())));
        self.clear(0.5);
        if self.dice.chance(0.5) {
            self.draw_mesh();
        } else {
            let (name, _) = self.pick_texture(|_| true);
            self.show(&name);
        }
        let name = self.copy();
        self.sketch.scene.target = main;
        self.sketch.command(Command::SelectTarget(None));
        self.show(&name);
    }

    /// Draws a random mesh in random state, and now and then changes something and draws it again.
    fn draw_mesh(&mut self) {
        let camera = geometry::set_camera(&mut self.dice, &mut self.sketch);
        states::set_lighting(&mut self.dice, &mut self.sketch, &camera);
        states::set_render_states(&mut self.dice, &mut self.sketch, &camera);
        let names: Vec<_> = (0..self.dice.pick(&[0, 1, 1, 1, 2])).map(|_| self.pick_texture(|_| true).0).collect();
        self.set_stages(&names, &[TextureOp::Modulate, TextureOp::Add, TextureOp::BlendDiffuseAlpha]);

        let name = format!("mesh{}", self.sketch.scene.meshes.len());
        geometry::draw(&mut self.dice, &mut self.sketch, &camera);
        let Self { dice, sketch, .. } = self;
        let mesh = sketch.scene.meshes.get_mut(&name).expect("the draw has added it");
        if dice.chance(0.35) {
            changes::scatter(dice, mesh);
        }
        let update = changes::update_vertices(dice, &name, mesh);
        if dice.chance(0.15) {
            let draw = sketch.scene.commands.len() - 1;
            sketch.scene.commands.insert(draw, Command::PreloadMesh(name.clone()));
        }
        if dice.chance(0.5) {
            sketch.command(update);
            if let Some(texture) = names.first().filter(|_| dice.chance(0.4)) {
                self.change_texture(texture);
            }
            self.sketch.command(Command::Draw(name, self.sketch.flags));
        }
    }

    /// Gives each named texture a stage, with one of these operations, and ends the stages there.
    fn set_stages(&mut self, names: &[String], operations: &[TextureOp]) {
        let Self { dice, sketch, .. } = self;
        sketch.render([R::ColorKeyEnable(dice.chance(0.7))]);
        for (stage, name) in names.iter().enumerate() {
            let (set, texture) = (dice.pick(&[0, stage]), &sketch.scene.textures[name]);
            let (is_bump, is_power_of_two) = (texture.format().is_bump(), texture.is_power_of_two());
            let bumps = stage + 1 < names.len() && (is_bump || dice.chance(0.15));
            let operation = dice.pick(operations);
            let color = if bumps { TextureOp::BumpEnvMap } else { operation };
            let modes = if is_power_of_two { Address::ALL } else { &[Address::Clamp] };
            sketch
                .command(Command::Texture(stage, Some(name.clone())))
                .color_op(stage, Argument::TEXTURE, color, Argument::CURRENT)
                .alpha_op(stage, Argument::TEXTURE, operation, Argument::CURRENT)
                .stage(
                    stage,
                    [
                        S::TexCoordIndex(set),
                        S::AddressU(dice.pick(modes)),
                        S::AddressV(dice.pick(modes)),
                        S::MagFilter(dice.pick(&MagFilter::ALL[..2])),
                        S::MinFilter(dice.pick(&MinFilter::ALL[..2])),
                        S::MipFilter(dice.pick(MipFilter::ALL)),
                        S::MaxMipLevel(dice.mostly(0.8, 0, &[1, 2])),
                    ],
                );
            if bumps {
                let entries = [S::BumpEnvMat00, S::BumpEnvMat01, S::BumpEnvMat10, S::BumpEnvMat11];
                sketch.stage(stage, entries.map(|entry| entry(dice.real(-0.3, 0.3))));
            }
            if !is_power_of_two {
                sketch.render([R::Wrap(set, Wrap::default())]);
            }
        }
        sketch.stage(names.len(), [S::ColorOp(TextureOp::Disable)]);
    }

    /// Puts the named texture somewhere on the selected target, by a blit or on a quad.
    fn show(&mut self, name: &str) {
        let Self { dice, sketch, keys, .. } = self;
        let (target, texture) = (sketch.scene.target, &sketch.scene.textures[name]);
        let mut to = changes::rect(dice, (target.width, target.height), (36, 28));
        if texture.format().is_bump() || dice.chance(0.5) {
            return self.draw_quad(name, to);
        }
        let size = texture.level_size(0);
        let source = dice.chance(0.4).then(|| changes::rect(dice, size, size));
        let (width, height) = source.map_or(size, |source| (source.width, source.height));
        if dice.chance(0.35) && width <= target.width && height <= target.height {
            to = Rect::new(to.x.min(target.width - width), to.y.min(target.height - height), width, height);
        }
        let keyed = keys[name].is_some() && dice.chance(0.7);
        sketch.command(Command::Blit { texture: name.into(), source, to, keyed });
    }

    /// Draws all of a texture, and a little beyond its edges, in a state that hides none of it.
    fn draw_quad(&mut self, name: &str, to: Rect) {
        self.cover_target();
        self.set_stages(&[name.into()], &[TextureOp::SelectArg1]);
        let Self { dice, sketch, .. } = self;
        sketch.render([
            R::CullMode(Cull::None),
            R::FillMode(Fill::Solid),
            R::ZEnable(DepthBuffer::Off),
            R::Wrap(0, Wrap::default()),
            R::StencilEnable(false),
            R::StippleEnable(false),
            R::StippledAlpha(false),
            R::AlphaTestEnable(false),
            R::AlphaBlendEnable(false),
            R::SpecularEnable(false),
            R::FogEnable(false),
        ]);
        let (margin, corner) = (dice.real(0.0, 0.2), Vec3::new(to.x as f32, to.y as f32, 0.0) - 0.5);
        sketch.flags = DrawFlags::default();
        sketch.strip(&[[0.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0]].map(|along: [f32; 2]| {
            tl(corner.x + along[0] * to.width as f32, corner.y + along[1] * to.height as f32, 0.5)
                .uv(along.map(|t| t * (1.0 + 2.0 * margin) - margin))
        }));
    }
}
