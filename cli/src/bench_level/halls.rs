//! The level's architecture: halls in a row along z, with colonnades, stairs, crates and windows. y is up.

use std::f32::consts::{PI, TAU};

use hal6_api::glam::Vec3;

use super::light_maps::Lamp;
use super::materials::{Material, Role};
use super::sheet::Sheet;

pub const EYE: Vec3 = Vec3::new(-90.0, 56.0, 220.0);
/// The first frame's angle to the right of z, in degrees.
pub const HEADING: f32 = 39.0;

const HALLS: u8 = 3;
const BAYS: u8 = 3;
const BAY: f32 = 192.0;
const HEIGHT: f32 = 288.0;
/// How far the walls, the colonnades and the sides of a doorway are from the middle.
const WALL: f32 = 320.0;
const COLONNADE: f32 = 176.0;
const DOORWAY: f32 = 96.0;

struct Builder {
    sheets: Vec<Sheet>,
    hall: u8,
}

pub fn build() -> (Vec<Sheet>, Vec<Lamp>) {
    let (mut builder, mut lamps) = (Builder { sheets: Vec::new(), hall: 0 }, Vec::new());
    for hall in 0..HALLS {
        builder.hall = hall;
        for bay in 0..BAYS {
            let z = f32::from(hall * BAYS + bay) * BAY;
            builder.bay(z);
            for side in [-1.0, 1.0] {
                builder.aisle(side, z, (hall + bay) % 2 == u8::from(side > 0.0));
            }
            let color = if bay == 1 { Vec3::new(0.5, 0.65, 0.9) } else { Vec3::new(1.0, 0.8, 0.5) };
            lamps.push(Lamp { position: Vec3::new(110.0 * (f32::from(bay) - 1.0), 130.0, z + BAY / 2.0), color });
        }
        builder.end_wall(f32::from((hall + 1) * BAYS) * BAY, hall + 1 < HALLS);
    }
    (builder.sheets, lamps)
}

impl Builder {
    /// The floor, the ceiling and its beams, from `z` on.
    fn bay(&mut self, z: f32) {
        let (across, along) = (Vec3::X * 2.0 * WALL, Vec3::Z * BAY);
        self.flat(Role::Floor, [4, 2], Vec3::new(-WALL, 0.0, z + BAY), across, -along);
        self.flat(Role::Ceiling, [3, 1], Vec3::new(-WALL, HEIGHT, z), across, along);
        for z in [z + BAY / 3.0, z + BAY * 5.0 / 6.0] {
            self.block(Role::Beam, Vec3::new(0.0, HEIGHT - 20.0, z), Vec3::new(2.0 * WALL, 20.0, 16.0));
        }
    }

    /// One side of a bay: a wall, a column with its arch, and either stairs behind a railing or crates behind glass.
    fn aisle(&mut self, side: f32, z: f32, has_stairs: bool) {
        let at = |x: f32, y: f32, along: f32| Vec3::new(side * x, y, z + along);
        // Seen from the middle, a wall's top left corner is at one end of the bay or the other.
        let (left, across) = (if side > 0.0 { BAY } else { 0.0 }, Vec3::Z * -side * BAY);
        self.flat(Role::Wall, [2, 3], at(WALL, HEIGHT, left), across, Vec3::NEG_Y * HEIGHT);
        for y in [0.0, 180.0] {
            self.block(Role::Trim, at(WALL - 4.0, y, BAY / 2.0), Vec3::new(8.0, 16.0, BAY));
        }

        let foot = at(COLONNADE, 0.0, BAY);
        self.curved(Role::Column, [12, 3], move |u, v| {
            let (radius, (sine, cosine)) = (16.0 + 3.0 * (PI * v).sin(), (TAU * u).sin_cos());
            foot + Vec3::new(radius * cosine, 160.0 * (1.0 - v), radius * sine)
        });
        for (y, width) in [(0.0, 52.0), (10.0, 42.0), (150.0, 46.0)] {
            self.block(Role::Trim, foot + Vec3::Y * y, Vec3::new(width, 10.0, width));
        }
        self.curved(Role::Arch, [10, 4], move |u, v| {
            let ((rise, run), (out, sideways)) = ((PI * u).sin_cos(), (TAU * v).sin_cos());
            let radius = BAY / 2.0 + 14.0 * out;
            foot + Vec3::new(14.0 * sideways, 160.0 + radius * rise, radius * run - BAY / 2.0)
        });

        if has_stairs {
            for step in (0..6_u8).map(f32::from) {
                let size = Vec3::new(96.0, 10.0 * (step + 1.0), 24.0);
                self.block(Role::Step, at(WALL - 56.0, 0.0, 36.0 + 24.0 * step), size);
            }
            self.flat(Role::Grate, [2, 1], at(COLONNADE, 66.0, left), across, Vec3::NEG_Y * 66.0);
        } else {
            for (x, y, along, size) in [(270.0, 0.0, 50.0, 64.0), (262.0, 64.0, 56.0, 40.0), (236.0, 0.0, 120.0, 48.0)]
            {
                self.block(Role::Crate, at(x, y, along), Vec3::splat(size));
            }
            self.flat(Role::Glass, [2, 1], at(COLONNADE, 150.0, left), across, Vec3::NEG_Y * 70.0);
        }
    }

    /// The wall at a hall's far end, with an arched doorway that is open or barred.
    fn end_wall(&mut self, z: f32, is_open: bool) {
        for left in [-WALL, DOORWAY] {
            self.flat(Role::Wall, [2, 2], Vec3::new(left, HEIGHT, z), Vec3::X * (WALL - DOORWAY), Vec3::NEG_Y * HEIGHT);
        }
        let arch = move |u: f32, radius: f32| Vec3::new(-radius * (PI * u).cos(), 112.0 + radius * (PI * u).sin(), z);
        self.curved(Role::Wall, [12, 1], move |u, v| arch(u, DOORWAY).with_y(HEIGHT).lerp(arch(u, DOORWAY), v));
        self.curved(Role::Arch, [12, 3], move |u, v| {
            arch(u, DOORWAY + 14.0 * (PI * v).cos()) - Vec3::Z * 14.0 * (PI * v).sin()
        });
        for x in [-DOORWAY, DOORWAY] {
            self.block(Role::Column, Vec3::new(x, 0.0, z), Vec3::new(32.0, 112.0, 32.0));
        }
        if !is_open {
            self.flat(
                Role::Beam,
                [1, 1],
                Vec3::new(-DOORWAY, HEIGHT, z + 8.0),
                Vec3::X * 2.0 * DOORWAY,
                Vec3::NEG_Y * HEIGHT,
            );
        }
    }

    /// A box that stands on the middle of its base.
    fn block(&mut self, role: Role, base: Vec3, size: Vec3) {
        let centre = base + Vec3::Y * size.y / 2.0;
        for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
            let down = if normal.y == 0.0 { Vec3::NEG_Y } else { Vec3::Z };
            let across = down.cross(normal);
            self.flat(role, [1, 1], centre + (normal - across - down) * size / 2.0, across * size, down * size);
        }
    }

    fn flat(&mut self, role: Role, cells: [u16; 2], corner: Vec3, across: Vec3, down: Vec3) {
        self.sheets.push(Sheet::flat(Material { role, hall: self.hall }, cells, corner, across, down));
    }

    fn curved(&mut self, role: Role, cells: [u16; 2], shape: impl Fn(f32, f32) -> Vec3 + 'static) {
        self.sheets.push(Sheet::curved(Material { role, hall: self.hall }, cells, move |st| shape(st.x, st.y)));
    }
}
