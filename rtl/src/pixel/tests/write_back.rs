use hal6_api::{Color, PixelOrder, State};
use hal6_blocks::bench::{Bench, Source, rng};
use hal6_blocks::prelude::*;
use hal6_golden_model::stages::color::{pack, unpack};
use hal6_golden_model::stages::pixel::{blend, fog, output, stipple};
use rand::Rng;

use super::Draw;
use crate::fragment::StageResult;
use crate::pixel::{TestResult, WriteBack};

/// The golden model's colour, rounded after the fog and after the blend.
fn finish(state: &State, result: StageResult) -> Color {
    let [source, specular, dest] = [result.color, result.specular, result.fbuffer].map(|argb| Color(argb.word()));
    let fogged = |color| pack(fog::specular_and_fog(state, unpack(color), unpack(specular)));
    let blended = |color| pack(blend::blend(state, unpack(color), unpack(dest)));
    match state.pixel_order {
        PixelOrder::Direct3D => blended(fogged(source)),
        PixelOrder::BlendFirst => fogged(blended(source)),
    }
}

/// What the fragment should write to each buffer.
fn writes(state: &State, test_result: TestResult, result: StageResult) -> (Option<u32>, Option<DepthStencil>) {
    let (x, y, alpha) =
        (test_result.lock.position.x.word(), test_result.lock.position.y.word(), result.color.a.value() as u8);
    let survives = !test_result.hidden
        && !result.keyed_out
        && stipple::passes(state, x, y, alpha)
        && blend::alpha_test(state, alpha);
    let color = output::store(state.target.format, finish(state, result), output::threshold(state, x, y));
    ((survives && test_result.drawn).then_some(color.0), survives.then_some(test_result.depth_stencil))
}

fn random_fragment(draw: &Draw, rng: &mut impl Rng) -> (TestResult, StageResult) {
    let mut test_result = TestResult { drawn: rng.random_bool(0.8), ..TestResult::unpack(rng.random()) };
    test_result.hidden &= !test_result.drawn;
    test_result.lock.valid = true;
    let mut result = StageResult { keyed_out: rng.random_bool(0.1), ..StageResult::unpack(rng.random()) };
    // Alphas at the thresholds of the alpha test and of stippled alpha.
    let rank = stipple::bayer(test_result.lock.position.x.word(), test_result.lock.position.y.word());
    let alphas = [draw.references.alpha.value(), 16 * u64::from(rank) + 7, rng.random()];
    result.color.a = alphas[rng.random_range(0..3)].wrapping_add(rng.random_range(0..2)).into();
    (test_result, result)
}

#[test]
fn writes_are_exactly_the_models_at_a_fragment_each_clock() {
    let (mut bench, mut rng) = (Bench::new(WriteBack::default(), |unit| &mut unit.clock), rng());
    for number in 0..100 {
        let draw = Draw::random(&mut rng);
        for word in draw.globals().chain(draw.stipple()) {
            bench.state.next = word;
            bench.tick();
        }

        let fragments: Vec<_> = (0..40).map(|_| random_fragment(&draw, &mut rng)).collect();
        let (chance, most_clocks) = [(1.0, 40 + WriteBack::LATENCY as u64), (0.7, 120)][number % 2];
        let mut test_results = Source::new(fragments.iter().map(|fragment| fragment.0), chance);
        let mut results = Source::new(fragments.iter().filter(|pair| !pair.0.hidden).map(|pair| pair.1), chance);
        let (mut expected, began) = (fragments.iter().peekable(), bench.clocks());
        while expected.peek().is_some() {
            test_results.drive(&mut bench.test_results);
            results.drive(&mut bench.results);
            bench.settle();
            test_results.observe(&bench.test_results);
            results.observe(&bench.results);
            let color = bench.color_enable.val().then(|| bench.color.val().word());
            let found = (color, bench.depth_stencil_enable.val().then(|| bench.depth_stencil.val()));
            if let Some(&(test_result, result)) = expected.next_if(|_| bench.retired.val().valid) {
                assert_eq!(bench.retired.val(), test_result.lock);
                assert_eq!(found, writes(&draw.model, test_result, result), "{result:?} with {:?}", draw.pixel);
            } else {
                assert_eq!(found, (None, None));
            }
            bench.tick();
            assert!(bench.clocks() - began <= most_clocks);
        }
    }
}
