//! Draws, clears, reads and presents in any order. The driver puts work off; that must never show.

use hal6_api::{Clear, Color, RenderState, StencilOp, Target, TargetFormat, Viewport};
use hal6_sim::Backend;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::pair::{Pair, corners, noise, sprite, strip};
use crate::tap::{Tap, board};

/// Two tiles.
const TARGET: Target = Target::new(66, 4);

#[derive(Clone, Copy, Debug)]
enum Call {
    Draw,
    Clear {
        color: bool,
        z: bool,
        stencil: bool,
    },
    /// A clear of a smaller viewport.
    ClearPart {
        color: bool,
        z: bool,
        stencil: bool,
    },
    ReadColor,
    ReadDepth,
    Present,
}

fn make(pair: &mut Pair, rng: &mut StdRng, call: Call) {
    println!("{call:?}");
    let first = [rng.random_range(0..40), rng.random_range(0..2)];
    let size = [rng.random_range(20..=TARGET.width - first[0]), rng.random_range(2..=TARGET.height - first[1])];
    let (depth, tint, reference) = (f32::from(rng.random_range(1..=8u8)) / 8.0, rng.random::<u32>(), rng.random());
    match call {
        Call::Draw => {
            let states = [RenderState::ZWriteEnable(rng.random()), RenderState::StencilEnable(rng.random_bool(0.3))];
            pair.both(|device| {
                states.into_iter().try_for_each(|state| device.set_render_state(state))?;
                strip(device, &corners(first, size, depth * depth, Color(tint & 0x1f1f_1f1f)))
            });
        }
        Call::Clear { color, z, stencil } | Call::ClearPart { color, z, stencil } => pair.both(|device| {
            if matches!(call, Call::ClearPart { .. }) {
                device.set_viewport(Viewport::new(first[0], first[1], size[0] - 1, size[1]))?;
            }
            let color = color.then_some(Color(tint & 0x7f7f_7f7f));
            device.clear(Clear { color, z: z.then_some(depth), stencil: stencil.then_some(reference) })?;
            device.set_viewport(Viewport::new(0, 0, TARGET.width, TARGET.height))
        }),
        Call::ReadColor => pair.check_color(),
        Call::ReadDepth => pair.check_depth(),
        Call::Present => pair.both(|device| device.present()),
    }
}

fn play(pair: &mut Pair, rng: &mut StdRng, format: TargetFormat, calls: impl IntoIterator<Item = Call>) {
    pair.start(Target { format, ..TARGET });
    pair.both(|device| device.set_render_state(RenderState::StencilPass(StencilOp::Incr)));
    calls.into_iter().chain([Call::ReadColor, Call::ReadDepth]).for_each(|call| make(pair, rng, call));
}

#[test]
fn any_order_of_calls_gives_the_models_buffers_and_spares_the_screen() {
    // So little memory that a block which is never freed soon shows.
    any_order_of_calls(Pair::new(Tap::new(3072)));
}

#[test]
fn so_it_does_while_frames_overlap() {
    any_order_of_calls(Pair::overlapping(Tap::extended(4096)));
}

#[test]
fn only_a_display_that_knows_them_is_given_16_bit_buffers() {
    for tap in [Tap::new(4096), Tap::extended(4096), Tap::with_another_display(4096)] {
        let calls = [Call::Draw, Call::Present, Call::ReadColor];
        play(&mut Pair::overlapping(tap), &mut StdRng::seed_from_u64(1), TargetFormat::R5G6B5, calls);
    }
}

fn any_order_of_calls(mut pair: Pair) {
    let mut rng = StdRng::seed_from_u64(6);
    for format in [TargetFormat::A8R8G8B8, TargetFormat::X8R8G8B8, TargetFormat::R5G6B5].repeat(2) {
        let mut call = || {
            let (color, z, stencil) = rng.random();
            match rng.random_range(0..12) {
                0..4 => Call::Draw,
                4..7 => Call::Clear { color, z, stencil },
                7 => Call::ClearPart { color, z, stencil },
                8 => Call::ReadColor,
                9 => Call::ReadDepth,
                _ => Call::Present,
            }
        };
        let calls = [(); 30].map(|()| call());
        play(&mut pair, &mut rng, format, calls);
    }

    // Each kind of clear, after draws that have been put off and after draws that are on the screen.
    for kind in 0..16 {
        let [color, z, stencil, shown] = [1, 2, 4, 8].map(|bit| kind & bit != 0);
        let before = [Call::Draw, Call::Draw, if shown { Call::Present } else { Call::Draw }];
        let after = [Call::Clear { color, z, stencil }, Call::Draw];
        play(&mut pair, &mut rng, TargetFormat::A8R8G8B8, before.into_iter().chain(after));
    }
}

#[test]
fn a_destroyed_texture_stays_in_earlier_draws_through_a_real_flip() {
    let mut pair = Pair::new(board(&Backend::Verilator));
    pair.start(Target::new(16, 8));
    pair.both(|device| (0..2).try_for_each(|number| sprite(device, [4 * number, 0], &noise(8, number))));
    pair.both(|device| device.present());
    // With no texture bound any more, and while the screen is being read.
    pair.both(|device| strip(device, &corners([1, 1], [9, 3], 0.25, Color(0x0030_2010))));
    pair.check_color();
    pair.check_depth();
}
