//! Bakes each sheet's light into a chart, and packs the charts into pages in rows.

use hal6_api::glam::{UVec2, Vec2, Vec3};
use hal6_api::{Format, Result, Texture};

use super::sheet::Sheet;

const SIDE: u32 = 128;
const UNITS_A_TEXEL: f32 = 15.0;
const AMBIENT: Vec3 = Vec3::new(0.2, 0.2, 0.25);

pub struct Lamp {
    pub position: Vec3,
    pub color: Vec3,
}

#[derive(Default)]
pub struct LightMaps {
    pages: Vec<Vec<[u8; 4]>>,
    /// Where the next chart goes, and where the next row starts.
    cursor: UVec2,
    next_row: u32,
}

pub struct Chart {
    pub page: usize,
    corner: UVec2,
    size: UVec2,
}

impl Chart {
    pub fn uv(&self, st: Vec2) -> Vec2 {
        (self.corner.as_vec2() + 0.5 + st * (self.size - 1).as_vec2()) / SIDE as f32
    }
}

impl LightMaps {
    pub fn bake(&mut self, sheet: &Sheet, lamps: &[Lamp]) -> Chart {
        let chart = self.allocate(((sheet.size() / UNITS_A_TEXEL).as_uvec2() + 2).min(UVec2::splat(SIDE)));
        for texel in (0..chart.size.y).flat_map(|y| (0..chart.size.x).map(move |x| UVec2::new(x, y))) {
            let st = texel.as_vec2() / (chart.size - 1).as_vec2();
            let (point, normal) = (sheet.point(st), sheet.normal(st));
            let from_lamps = lamps.iter().map(|lamp| {
                let to_lamp = (lamp.position - point) / 170.0;
                lamp.color * normal.dot(to_lamp.normalize_or_zero()).max(0.0) / (0.7 + to_lamp.length_squared())
            });
            let light = (AMBIENT + from_lamps.sum::<Vec3>()).extend(1.0) * 255.0;
            let UVec2 { x, y } = chart.corner + texel;
            self.pages[chart.page][(y * SIDE + x) as usize] = light.to_array().map(|channel| channel as u8);
        }
        chart
    }

    pub fn texture(&self, page: usize) -> Result<Texture> {
        Texture::from_rgba8(Format::R5G6B5, SIDE, SIDE, &[self.pages[page].as_flattened()])
    }

    fn allocate(&mut self, size: UVec2) -> Chart {
        if self.cursor.x + size.x > SIDE {
            self.cursor = UVec2::new(0, self.next_row);
        }
        if self.pages.is_empty() || self.cursor.y + size.y > SIDE {
            self.pages.push(vec![[0; 4]; (SIDE * SIDE) as usize]);
            (self.cursor, self.next_row) = (UVec2::ZERO, 0);
        }
        let corner = self.cursor;
        self.cursor.x += size.x;
        self.next_row = self.next_row.max(corner.y + size.y);
        Chart { page: self.pages.len() - 1, corner, size }
    }
}
