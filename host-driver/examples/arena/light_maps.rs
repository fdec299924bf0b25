//! The level's light maps, and a lamp that moves through them. The lamp casts no shadows.
//!
//! The host works out each lit texel, and sends only the rectangles in which the device's copy is out of date.

use std::collections::HashMap;

use anyhow::Result;
use hal6_api::glam::{Mat2, Vec2, Vec3};
use hal6_api::{Color, Device, Format, Rect, Texture, TextureHandle};

use crate::bsp::{Bounds, Face, LIGHT_MAP_SIDE as SIDE, Level, full_strength};
use crate::textures::preload;

pub struct Lamp {
    pub position: Vec3,
    pub color: Vec3,
    pub range: f32,
}

pub struct LightMaps {
    pages: Vec<Page>,
    /// The charts of the faces that the lamp has come near so far.
    charts: HashMap<usize, Chart>,
    /// The faces that it lit in the last frame.
    lit: Vec<usize>,
}

/// One light map, which many faces share.
struct Page {
    texture: TextureHandle,
    /// The texels as the device has them.
    sent: Vec<u16>,
}

/// A face's texels: where each is in its page, and the point and normal that it stands for.
struct Chart {
    page: usize,
    texels: Vec<(usize, Vec3, Vec3)>,
}

impl LightMaps {
    pub fn load(device: &mut dyn Device, level: &Level) -> Result<Self> {
        let mut pages = Vec::new();
        for baked in &level.light_maps {
            let sent: Vec<_> = baked.iter().map(|&baked| texel(baked, Vec3::ZERO)).collect();
            let texture = preload(device, &crop(&sent, Rect::new(0, 0, SIDE as u32, SIDE as u32))?)?;
            pages.push(Page { texture, sent });
        }
        Ok(Self { pages, charts: HashMap::new(), lit: Vec::new() })
    }

    pub fn texture(&self, page: usize) -> TextureHandle {
        self.pages[page].texture
    }

    /// Lights those of the faces that the lamp reaches, and restores the texels that it has left.
    pub fn shine(
        &mut self,
        device: &mut dyn Device,
        level: &Level,
        faces: impl Iterator<Item = usize>,
        lamp: &Lamp,
    ) -> Result<()> {
        let centre = Bounds::around([lamp.position]);
        let is_near = |face: &Face| face.bounds.is_within(lamp.range, &centre);
        let (mut lit, mut added) = (Vec::new(), HashMap::new());
        for number in faces.filter(|&face| is_near(&level.faces[face])) {
            let Some(page) = level.faces[number].light_map else { continue };
            let chart = self.charts.entry(number).or_insert_with(|| Chart::new(&level.faces[number], page));
            for &(place, point, normal) in &chart.texels {
                // Faces that meet may share texels.
                let strength = added.entry((page, place)).or_insert(0.0);
                *strength = lamp.strength(point, normal).max(*strength);
            }
            lit.push(number);
        }

        for chart in self.lit.iter().chain(&lit).map(|face| &self.charts[face]) {
            let page = &mut self.pages[chart.page];
            let mut changed = Vec::new();
            for &(place, ..) in &chart.texels {
                let strength = added.get(&(chart.page, place)).copied().unwrap_or_default();
                let wanted = texel(level.light_maps[chart.page][place], lamp.color * strength);
                if std::mem::replace(&mut page.sent[place], wanted) != wanted {
                    changed.push(place);
                }
            }
            if let Some(rect) = rectangle_around(&changed) {
                device.update_texture(page.texture, 0, rect.x, rect.y, &crop(&page.sent, rect)?)?;
            }
        }
        self.lit = lit;
        Ok(())
    }
}

impl Lamp {
    fn strength(&self, point: Vec3, normal: Vec3) -> f32 {
        let to_lamp = self.position - point;
        let facing = normal.dot(to_lamp.normalize_or_zero()).max(0.0).sqrt();
        1.5 * facing * (1.0 - to_lamp.length() / self.range).max(0.0)
    }
}

impl Chart {
    /// Takes every texel that filtering can reach from the face, so some lie just outside it.
    fn new(face: &Face, page: usize) -> Self {
        let in_texels = |uv: Vec2| uv * SIDE as f32 - 0.5;
        let bounds = Bounds::around(face.corners.iter().map(|corner| in_texels(corner.light_map_uv).extend(0.0)));
        let last = Vec3::splat(SIDE as f32 - 1.0);
        let [first, last] = [(bounds.min + 0.01).floor(), (bounds.max - 0.01).ceil()]
            .map(|corner| corner.clamp(Vec3::ZERO, last).as_uvec3());
        let texel = |x: u32, y: u32| {
            // The texel belongs to the triangle that it is deepest inside, or least outside.
            let candidates = face.each_triangle().filter_map(|corners| {
                let [a, b, c] = corners.map(|corner| in_texels(corner.light_map_uv));
                let edges = Some(Mat2::from_cols(b - a, c - a)).filter(|edges| edges.determinant().abs() > 1e-3)?;
                let Vec2 { x: u, y: v } = edges.inverse() * (Vec2::new(x as f32, y as f32) - a);
                let [a, b, c] = corners.map(|corner| corner.position);
                Some((u.min(v).min(1.0 - u - v), a + (b - a) * u + (c - a) * v, (c - a).cross(b - a)))
            });
            let (_, point, normal) = candidates.max_by(|one, other| one.0.total_cmp(&other.0))?;
            Some((y as usize * SIDE + x as usize, point, normal.normalize_or_zero()))
        };
        let places = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y)));
        Self { page, texels: places.filter_map(|(x, y)| texel(x, y)).collect() }
    }
}

fn texel(baked: [u8; 3], added: Vec3) -> u16 {
    let light = full_strength(baked.map(f32::from).into()) + added * 255.0;
    let [red, green, blue] = light.to_array().map(|channel| channel as u8);
    Format::R5G6B5.pack(Color::rgb(red, green, blue)).unwrap_or_default() as u16
}

fn rectangle_around(places: &[usize]) -> Option<Rect> {
    let (columns, rows) = (places.iter().map(|place| place % SIDE), places.iter().map(|place| place / SIDE));
    let (left, top) = (columns.clone().min()?, rows.clone().min()?);
    Some([left, top, columns.max()? + 1 - left, rows.max()? + 1 - top].map(|number| number as u32).into())
}

fn crop(page: &[u16], rect: Rect) -> Result<Texture> {
    let rows = page.chunks(SIDE).skip(rect.y as usize).take(rect.height as usize);
    let texels = rows.flat_map(|row| &row[rect.x as usize..][..rect.width as usize]);
    let bytes = texels.flat_map(|texel| texel.to_le_bytes()).collect();
    Ok(Texture::new(Format::R5G6B5, rect.width, rect.height, vec![bytes])?)
}
