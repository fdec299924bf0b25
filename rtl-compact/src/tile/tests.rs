//! The tile against the golden model's depth, stencil, alpha and stipple tests.

use hal6_api::{self as api, State, Target};
use hal6_blocks::bench::{Bench, rng};
use hal6_blocks::prelude::*;
use hal6_golden_model::stages::pixel::{blend, depth, stencil, stipple};
use hal6_protocol::compact::{Control, SHADER_LATENCY, ShaderOutput, Store, TILE_DEPTH, TILE_HEIGHT, TILE_WIDTH};
use hal6_protocol::state::{Compare, PixelState, References, StencilOp, StencilState};
use rand::Rng;
use rand::rngs::StdRng;

use super::Tile;
use crate::interpolator::Fragment;
use crate::load::Load;
use crate::shader::Shaded;
use crate::tests::{Loadable, any, load, word};

impl Loadable for Tile {
    fn port(&mut self) -> &mut Signal<In, Load> {
        &mut self.load
    }
}

/// A state, a fragment, and the pixel under it.
#[derive(Clone, Copy, Debug)]
struct Case {
    pixel: PixelState,
    stencil: StencilState,
    references: References,
    fragment: Fragment,
    color: [u8; 4],
    keyed: bool,
    /// The shader writes this many channels, from blue up.
    channels: usize,
    stored_color: [u8; 4],
    stored: DepthStencil,
}

impl Case {
    /// Any fragment, in a state in which every test passes.
    fn passing(rng: &mut StdRng) -> Self {
        Self {
            pixel: PixelState {
                depth_func: Compare::Always,
                alpha_func: Compare::Always,
                stippled_alpha: false,
                ..PixelState::unpack(rng.random())
            },
            stencil: StencilState { func: Compare::Always, ..StencilState::unpack(rng.random()) },
            references: References { depth_bias: rng.random_range(0..=16).into(), ..References::unpack(rng.random()) },
            fragment: Fragment::unpack(rng.random()),
            color: rng.random(),
            keyed: false,
            channels: rng.random_range(1..=4),
            stored_color: rng.random(),
            stored: DepthStencil::unpack(rng.random()),
        }
    }

    /// The pixel afterwards in the model, and whether the fragment was drawn.
    fn model(&self) -> (([u8; 4], DepthStencil), bool) {
        let Self { pixel, references, fragment, stored, .. } = *self;
        let byte = |value: U<8>| value.value() as u8;
        let (func, op) = (|f: Compare| api::Compare::ALL[f as usize], |op: StencilOp| api::StencilOp::ALL[op as usize]);
        let mut state = State::new(Target::new(64, 64));
        (state.z_func, state.z_bias) = (func(pixel.depth_func), references.depth_bias.value() as u8);
        (state.alpha_test_enable, state.stippled_alpha) = (true, pixel.stippled_alpha);
        (state.alpha_func, state.alpha_ref) = (func(pixel.alpha_func), byte(references.alpha));
        let StencilState { fail, depth_fail, pass, mask, write_mask, .. } = self.stencil;
        let [fail, z_fail, pass] = [fail, depth_fail, pass].map(op);
        let [reference, mask, write_mask] = [references.stencil, mask, write_mask].map(byte);
        let test = api::Stencil {
            enable: true,
            func: func(self.stencil.func),
            reference,
            mask,
            write_mask,
            fail,
            z_fail,
            pass,
        };

        let (TilePixel { x, y }, alpha) = (fragment.position, self.color[3]);
        let (mut color, mut after) = (self.stored_color, stored);
        if self.keyed || !stipple::passes(&state, x.word(), y.word(), alpha) || !blend::alpha_test(&state, alpha) {
            return ((color, after), false);
        }
        let z = f64::from(fragment.depth.word()) / f64::from(api::DepthStencil::FARTHEST);
        let code = depth::fragment_code(&state, z, 1.0);
        let depth_passed = depth::passes(&state, code, stored.depth.word());
        after.stencil = U::new(stencil::update(&test, byte(stored.stencil), depth_passed).into());
        let drawn = depth_passed && stencil::passes(&test, byte(stored.stencil));
        if drawn {
            color[..self.channels].copy_from_slice(&self.color[..self.channels]);
            after.depth = if pixel.depth_write { code.into() } else { stored.depth };
        }
        ((color, after), drawn)
    }

    /// The pixel afterwards in the tile. The shader's outputs come as early as the tile allows.
    fn run(&self, bench: &mut Bench<Tile>) -> ([u8; 4], DepthStencil) {
        let TilePixel { x, y } = self.fragment.position;
        let address = y.index() % TILE_HEIGHT * TILE_WIDTH + x.index() % TILE_WIDTH;
        let stored_color = u32::from_le_bytes(self.stored_color);
        for (address, value) in [(address, stored_color.into()), (TILE_DEPTH + address, word(self.stored))] {
            bench.address.next = address.into();
            load(bench, Store::Tile, address, [value]);
        }
        load(bench, Store::Control, Control::Stencil as usize, [word(self.stencil), word(self.references)]);
        (bench.pixel.next, bench.fragment.next, bench.fragment_valid.next) = (self.pixel, self.fragment, true);

        let output = |destination, channel: usize| Shaded {
            value: U::new(self.color[channel].into()),
            channel: channel.into(),
            destination,
            ends: destination == ShaderOutput::Tile && channel + 1 == self.channels,
            keyed: false,
        };
        let mut outputs = vec![Shaded::default(); 4];
        outputs[3].keyed = self.keyed;
        if self.pixel.alpha_func != Compare::Always || self.pixel.stippled_alpha {
            outputs.push(output(ShaderOutput::Test, 3));
            outputs.extend([Shaded::default(); SHADER_LATENCY - 1]);
        }
        outputs.extend((0..self.channels).map(|channel| output(ShaderOutput::Tile, channel)));
        for (clock, shaded) in outputs.into_iter().enumerate() {
            assert!(clock != 1 || bench.color.val() == stored_color, "the shader sees the wrong pixel");
            bench.shaded.next = shaded;
            bench.tick();
        }
        (bench.shaded.next, bench.fragment_valid.next) = (Shaded::default(), false);

        let [color, depth] = [address, TILE_DEPTH + address].map(|address| {
            bench.address.next = address.into();
            bench.tick();
            bench.word.val()
        });
        (color.word().to_le_bytes(), unsigned_cast(depth))
    }
}

/// Compares many fragments with the model, each after `vary` has turned a test on.
fn check(count: usize, vary: impl Fn(&mut StdRng, &mut Case)) {
    let (mut bench, mut rng, mut drawn) = (Bench::new(Tile::default(), |tile| &mut tile.clock), rng(), 0);
    for _ in 0..count {
        let mut case = Case::passing(&mut rng);
        vary(&mut rng, &mut case);
        let (expected, passed) = case.model();
        assert_eq!(case.run(&mut bench), expected, "{case:?}");
        drawn += usize::from(passed);
    }
    assert!((count / 8..count * 7 / 8).contains(&drawn), "{drawn} of {count} fragments pass, which shows little");
}

/// A number that is equal to `value`, or next to it, or far from it.
fn around<const N: usize>(rng: &mut StdRng, value: i64) -> U<N> {
    let far = rng.random::<i32>().into();
    U::new(value + any(rng, &[-1, 0, 1, far]))
}

#[test]
fn the_depth_test_and_zbias_are_the_models() {
    check(150, |rng, case| {
        case.pixel.depth_func = any(rng, Compare::ALL);
        if rng.random_bool(0.3) {
            // The bias may take these below 0.
            case.fragment.depth = rng.random_range(0..4096).into();
        }
        case.stored.depth = around(rng, (word(case.fragment.depth) - 256 * word(case.references.depth_bias)).max(0));
    });
}

#[test]
fn the_stencil_test_and_its_three_operations_are_the_models() {
    check(200, |rng, case| {
        (case.stencil.func, case.pixel.depth_func) =
            (any(rng, Compare::ALL), any(rng, &[Compare::Always, Compare::Less]));
        case.references.stencil = any(rng, &[0.into(), 255.into(), case.references.stencil]);
        case.stored.stencil = around(rng, word(case.references.stencil));
    });
}

#[test]
fn a_fragment_that_fails_the_alpha_test_or_is_keyed_changes_nothing() {
    check(100, |rng, case| {
        (case.pixel.alpha_func, case.keyed) = (any(rng, Compare::ALL), rng.random_bool(0.2));
        case.references.alpha = around(rng, case.color[3].into());
    });
}

#[test]
fn stippled_alpha_has_the_models_thresholds() {
    check(100, |rng, case| {
        let TilePixel { x, y } = case.fragment.position;
        case.pixel.stippled_alpha = true;
        case.color[3] = 16 * stipple::bayer(x.word(), y.word()) + any(rng, &[7, 8]);
    });
}
