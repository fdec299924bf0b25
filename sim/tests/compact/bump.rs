//! The one place where the profiles order their arithmetic differently. The wide one saturates a far coordinate, to
//! 32 textures or more, and then adds the bump; the compact one adds it first. The limit on `BUMPENVMAT` keeps a bump
//! within 16 textures, so the results agree.

use hal6_api::{Address, Argument, Color, Device, Format, StageState as S, Target, TextureOp};
use hal6_bsp::Board;
use hal6_golden_model::GoldenModel;
use hal6_scene::Scene;
use hal6_verify::sketch::{Sketch, texture, tl};

use super::{draw, gpu};

const LIMIT: f32 = 8.0;

fn matrix(entry: f32) -> [S; 4] {
    [S::BumpEnvMat00, S::BumpEnvMat01, S::BumpEnvMat10, S::BumpEnvMat11].map(|state| state(entry))
}

/// A 4×4 square for each far coordinate, addressing mode and sign of the matrix. Each of its rows has another bump.
fn largest_bumps() -> Scene {
    let far = [16.0, 32.0, 48.0, 64.0, 80.0, 128.0, 8189.0].map(|far: f32| [far, -far]).concat();
    let modes = [Address::Clamp, Address::Border, Address::Wrap, Address::Mirror];
    let mut sketch = Sketch::new(Target::new(4 * far.len() as u32, 32));
    sketch.bind(0, texture(Format::V8U8, 1, 4, |_, y| [0x8080, 0x7f7f, 0x807f, 0][y as usize]));
    sketch.bind(1, texture(Format::X8R8G8B8, 4, 4, |x, y| (80 * x) << 16 | (80 * y) << 8));
    sketch.stage(0, [S::ColorOp(TextureOp::BumpEnvMap)]);
    sketch.color_op(1, Argument::TEXTURE, TextureOp::SelectArg1, Argument::CURRENT);
    sketch.stage(1, [S::TexCoordIndex(1), S::BorderColor(Color(0xff00_00ff))]);
    for (row, (mode, entry)) in modes.into_iter().flat_map(|mode| [(mode, LIMIT), (mode, -LIMIT)]).enumerate() {
        sketch.stage(0, matrix(entry)).stage(1, [S::Address(mode)]);
        for (column, far) in far.iter().enumerate() {
            // No sample falls on the edge of a texel.
            let corner = |[x, y]: [f32; 2]| {
                let (position, u) =
                    (tl(4.0 * (column as f32 + x), 4.0 * (row as f32 + y), 0.5), far + 2.0 * x - 0.40625);
                position.uv([0.5, y + 0.125]).uv([u, u + 0.25])
            };
            sketch.strip(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(corner));
        }
    }
    sketch.scene
}

#[test]
fn the_largest_bumps_of_far_coordinates_are_exact_in_both_profiles_and_larger_ones_are_refused() {
    let scene = largest_bumps();
    let expected = draw(&scene, &mut GoldenModel::new()).unwrap().1;
    for board in [Board::Ulx3s, Board::Cu] {
        let mut gpu = gpu(board);
        assert!(draw(&scene, &mut gpu).unwrap().1 == expected, "{board}");
        for state in [LIMIT.next_up(), -LIMIT.next_up()].into_iter().flat_map(matrix) {
            let error = gpu.set_stage_state(0, state).unwrap_err().to_string();
            assert!(error.contains("BUMPENVMAT") && error.contains("-8 to 8"), "{error}");
        }
    }
}
