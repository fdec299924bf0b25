//! Reads the game's shader scripts, which say in what passes a surface is drawn.
//!
//! Direct3D 6 has no texture matrix, so moving or generated texture coordinates would have to be sent in every
//! frame. Here they stand still. Like the game, this passes over words that it does not know.

use std::collections::HashMap;

use anyhow::Result;
use hal6_api::glam::{Vec2, Vec3};
use hal6_api::{Blend, Compare};

use crate::pak::Paks;
use crate::pass::{OPAQUE, Pass, Tint};

/// The name that stands for a face's own light map.
pub const LIGHT_MAP: &str = "$lightmap";
const FILTER: [Blend; 2] = [Blend::DestColor, Blend::Zero];

#[derive(Clone, Default)]
pub struct Shader {
    pub layers: Vec<Layer>,
    pub two_sided: bool,
    /// It lies in the plane of another face, and must win the depth test.
    pub is_decal: bool,
    /// Its vertices would turn to the camera in every frame, so it is not drawn.
    pub is_sprite: bool,
    pub is_sky: bool,
    /// The start of the names of a sky's six images.
    pub sky_box: Option<String>,
}

/// One pass of a shader, with what it needs loaded.
#[derive(Clone, Default)]
pub struct Layer {
    /// More than one make an animation.
    pub images: Vec<String>,
    pub scale: Option<Vec2>,
    /// A second texture stage multiplies by the light map.
    pub light_mapped: bool,
    pub pass: Pass,
}

pub struct Shaders(HashMap<String, Shader>);

impl Shaders {
    pub fn load(paks: &mut Paks) -> Result<Self> {
        let mut shaders = HashMap::new();
        for name in paks.list("scripts/", ".shader") {
            shaders.extend(parse(&paks.read_text(&format!("scripts/{name}.shader"))?));
        }
        Ok(Self(shaders))
    }

    pub fn script(&self, name: &str) -> Option<&Shader> {
        self.0.get(name)
    }

    /// A surface's shader. One with no script is the image of that name, under its light map or its vertices' light.
    pub fn get(&self, name: &str, has_light_map: bool) -> Shader {
        let Some(script) = self.script(name) else {
            let pass = Pass { tint: if has_light_map { Tint::None } else { Tint::Vertex }, ..Pass::default() };
            let layer = Layer { images: vec![name.into()], scale: None, light_mapped: has_light_map, pass };
            return Shader { layers: vec![layer], ..Shader::default() };
        };
        let mut layers: Vec<Layer> = Vec::new();
        for layer in &script.layers {
            match layers.last_mut().and_then(|last| Some((join(last, layer)?, last))) {
                Some((joined, last)) => *last = joined,
                None => layers.push(layer.clone()),
            }
        }
        for layer in layers.iter_mut().filter(|_| !has_light_map) {
            if std::mem::take(&mut layer.light_mapped) || layer.is_light_map() {
                layer.pass.tint = Tint::Vertex;
            }
        }
        Shader { layers, ..script.clone() }
    }
}

impl Layer {
    pub fn is_light_map(&self) -> bool {
        self.images == [LIGHT_MAP]
    }
}

/// An image and a light map that multiply each other take one pass of two stages, which halves their cost.
fn join(first: &Layer, second: &Layer) -> Option<Layer> {
    let multiplies = [FILTER, [Blend::Zero, Blend::SrcColor]].contains(&second.pass.blend);
    let joins = multiplies && first.pass.blend == OPAQUE && !first.light_mapped;
    let image = if first.is_light_map() { second } else { first };
    let pass = Pass { blend: OPAQUE, writes_depth: true, depth_test: first.pass.depth_test, ..image.pass };
    (joins && first.is_light_map() != second.is_light_map()).then(|| Layer {
        light_mapped: true,
        pass,
        ..image.clone()
    })
}

/// A shader is a name and a block in braces. Each block inside that is a layer.
fn parse(script: &str) -> Vec<(String, Shader)> {
    let bare: Vec<_> = script.lines().map(|line| line.split("//").next().unwrap_or_default()).collect();
    let script = bare.join("\n").replace('{', "\n{\n").replace('}', "\n}\n").replace(['(', ')'], " ");
    let (mut shaders, mut depth) = (Vec::new(), 0_u32);
    let (mut name, mut shader, mut layer, mut is_wanted) = ("", Shader::default(), Layer::default(), true);
    for line in script.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        match (depth, words.as_slice()) {
            (_, ["{"]) => depth += 1,
            (_, ["}"]) => {
                depth = depth.saturating_sub(1);
                let layer = std::mem::take(&mut layer);
                if depth == 0 {
                    shaders.push((name.into(), std::mem::take(&mut shader)));
                } else if std::mem::replace(&mut is_wanted, true) && !layer.images.is_empty() {
                    shader.layers.push(layer);
                }
            }
            (0, [word, ..]) => name = word,
            (1, ["cull", "none" | "disable" | "twosided"]) => shader.two_sided = true,
            (1, ["deformvertexes", "autosprite"]) => shader.is_sprite = true,
            (1, ["polygonoffset"]) => shader.is_decal = true,
            (1, ["skyparms", images, ..]) => {
                (shader.is_sky, shader.sky_box) = (true, (*images != "-").then(|| images.to_string()));
            }
            // Fine detail, and reflections and highlights that are laid over a surface, are left out.
            (2, ["detail"] | ["tcgen", "environment"] | ["alphagen", "lightingspecular"]) => {
                is_wanted = shader.layers.is_empty();
            }
            (2, words) => read_layer_line(&mut layer, words),
            _ => {}
        }
    }
    shaders
}

fn read_layer_line(layer: &mut Layer, words: &[&str]) {
    let number = |word: &str| word.parse().ok().filter(|number: &f32| number.abs() < 1e4).unwrap_or(1.0);
    let pass = &mut layer.pass;
    match *words {
        [kind @ ("map" | "clampmap"), image, ..] => (layer.images, pass.clamped) = (vec![image.into()], kind != "map"),
        ["animmap", rate, ref images @ ..] => {
            (layer.images, pass.images_a_second) = (images.iter().map(|&image| image.into()).collect(), number(rate));
        }
        ["blendfunc", "add" | "gl_add"] => pass.blend = [Blend::One, Blend::One],
        ["blendfunc", "filter"] => pass.blend = FILTER,
        ["blendfunc", "blend"] => pass.blend = [Blend::SrcAlpha, Blend::InvSrcAlpha],
        ["blendfunc", source, destination, ..] => pass.blend = [source, destination].map(factor),
        ["alphafunc", "gt0"] => pass.alpha_test = Some((Compare::Greater, 0)),
        ["alphafunc", "lt128"] => pass.alpha_test = Some((Compare::Less, 128)),
        ["alphafunc", "ge128"] => pass.alpha_test = Some((Compare::GreaterEqual, 128)),
        ["depthfunc", "equal"] => pass.depth_test = Compare::Equal,
        ["depthwrite"] => pass.writes_depth = true,
        ["rgbgen", "vertex" | "exactvertex"] => pass.tint = Tint::Vertex,
        ["rgbgen", "const", red, green, blue] => pass.tint = Tint::Constant(Vec3::from([red, green, blue].map(number))),
        ["rgbgen", "wave", _, base, amplitude, phase, rate] => {
            let [base, amplitude, phase, rate] = [base, amplitude, phase, rate].map(number);
            pass.tint = Tint::Wave { base, amplitude, phase, rate };
        }
        ["alphagen", "vertex"] => pass.vertex_alpha = true,
        ["tcmod", "scale", u, v] => layer.scale = Some(Vec2::new(number(u), number(v))),
        _ => {}
    }
}

fn factor(name: &str) -> Blend {
    match name {
        "gl_zero" => Blend::Zero,
        "gl_src_color" => Blend::SrcColor,
        "gl_one_minus_src_color" => Blend::InvSrcColor,
        "gl_dst_color" => Blend::DestColor,
        "gl_one_minus_dst_color" => Blend::InvDestColor,
        "gl_src_alpha" => Blend::SrcAlpha,
        "gl_one_minus_src_alpha" => Blend::InvSrcAlpha,
        "gl_dst_alpha" => Blend::DestAlpha,
        "gl_one_minus_dst_alpha" => Blend::InvDestAlpha,
        _ => Blend::One,
    }
}
