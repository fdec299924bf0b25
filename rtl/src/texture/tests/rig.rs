//! The texture stages with a memory, and ways to load them and run them.

use std::collections::VecDeque;

use hal6_api::glam::DVec4;
use hal6_api::{Color, Texture};
use hal6_blocks::bench::{Bench, Memory, Sink, Source};
use hal6_blocks::prelude::*;
use hal6_protocol::port::Port;
use hal6_protocol::state::{GlobalWord, PixelState, StageWord};

use super::draw::{Draw, store};
use crate::broadcast::{AttributeWrite, StatePart, StateWrite};
use crate::fragment::{StageResult, StageWork};
use crate::texture::TextureStages;

/// How the unit's neighbours behave.
#[derive(Clone, Copy)]
pub enum Pace {
    /// Fragments come and go with these chances, and memory waits at random.
    Stalling(f64, f64),
    /// Nothing stalls, and memory gives a word every 2 clocks after 20.
    Board,
}

pub struct Rig {
    bench: Bench<TextureStages>,
    pub memory: Memory,
    /// The blocks fetched so far.
    pub misses: usize,
    /// The clocks so far in which the sampler and the combiner were busy.
    pub busy: [u64; 2],
}

impl Rig {
    pub fn new() -> Self {
        let bench = Bench::new(TextureStages::default(), |stages| &mut stages.clock);
        Self { bench, memory: Memory::new(Vec::new()), misses: 0, busy: [0; 2] }
    }

    /// Puts a texture in memory, and gives it back with its address.
    pub fn upload(&mut self, texture: Texture) -> Option<(Texture, usize)> {
        let address = store(&mut self.memory.words, &texture);
        Some((texture, address))
    }

    pub fn invalidate(&mut self) {
        for level in [true, false] {
            self.bench.invalidate.next = level;
            self.bench.tick();
        }
    }

    /// Writes a draw's state and attributes, both at once.
    pub fn load(&mut self, draw: &Draw) {
        self.load_context(draw, false);
    }

    /// The same, into either context. The odd slots use the second context from then on if that is the one.
    pub fn load_context(&mut self, draw: &Draw, second: bool) {
        self.bench.contexts.next = if second { 0xaaaa } else { 0 }.into();
        let pixel = PixelState { last_stage: (draw.stages.len() - 1).into(), ..PixelState::default() };
        let globals = [
            (GlobalWord::Pixel, pixel.word()),
            (GlobalWord::TextureFactor, draw.factor),
            (GlobalWord::FogColor, draw.fog_color),
        ];
        let global = |(global, value): (_, u32)| StateWrite {
            part: StatePart::Global,
            global,
            value: value.into(),
            ..StateWrite::default()
        };
        let mut states = VecDeque::from(globals.map(global));
        for index in 0..draw.stages.len() {
            states.extend(StageWord::ALL.iter().zip(draw.stage_words(index)).map(|(&of_stage, value)| StateWrite {
                part: StatePart::Stage,
                global: GlobalWord::Pixel,
                of_stage,
                index: (index + 8 * usize::from(second)).into(),
                value: value.into(),
            }));
        }

        let mut attributes = VecDeque::new();
        for (slot, primitive) in draw.primitives.iter().enumerate() {
            let mut write = |first: Port, pair: usize, values: &[i64]| {
                let ports = Port::ALL[first as usize..].iter().zip(values);
                let (slot, pair) = (slot.into(), pair.into());
                attributes.extend(ports.map(|(&port, &value)| AttributeWrite {
                    port,
                    slot,
                    pair,
                    value: U::new(value),
                }));
            };
            write(Port::SlopeX, 0, &[primitive.sum_slopes[0], primitive.sum_slopes[1], primitive.lod_offset]);
            for (stage, _) in draw.stages.iter().filter(|(_, texture)| texture.is_some()) {
                let [u, v] = primitive.pairs[stage.tex_coord_index];
                write(Port::UBase, stage.tex_coord_index, &[&u.values[..], &v.values, &u.slopes, &v.slopes].concat());
            }
        }
        while !(states.is_empty() && attributes.is_empty()) {
            self.bench.state.next = states.pop_front().unwrap_or_default();
            self.bench.attribute.next = attributes.pop_front().unwrap_or_default();
            self.bench.tick();
        }
        (self.bench.state.next, self.bench.attribute.next) = Default::default();
    }

    /// Runs fragments through the loaded draw. Gives their results, and the clocks that they took.
    pub fn run(&mut self, fragments: &[StageWork], pace: Pace) -> (Vec<StageResult>, u64) {
        let (offer, take) = if let Pace::Stalling(offer, take) = pace { (offer, take) } else { (1.0, 1.0) };
        let (mut source, mut sink) = (Source::new(fragments.iter().copied(), offer), Sink::new(take));
        let (began, mut due) = (self.bench.clocks(), VecDeque::new());
        while sink.items.len() < fragments.len() {
            let now = self.bench.clocks();
            source.drive(&mut self.bench.i);
            sink.drive(&mut self.bench.o);
            let port = &mut self.bench.memory;
            self.memory.drive_reader(port);
            if let Pace::Board = pace {
                port.accept.next = true;
                port.arrived.next = now.is_multiple_of(2) && due.front().is_some_and(|&(time, _)| time <= now);
                if port.arrived.next {
                    port.data.next = self.memory.words[due.pop_front().unwrap().1 as usize].into();
                }
            }
            self.bench.settle();
            source.observe(&self.bench.i);
            sink.observe(&self.bench.o);
            let port = &self.bench.memory;
            if let Pace::Stalling(..) = pace {
                self.memory.observe_reader(port);
            } else if port.request.val() {
                let Burst { address, last } = port.burst.val();
                due.extend((0..=last.value()).map(|word| (now + 20, address.value() + word)));
            }
            self.misses += usize::from(self.bench.missed.val());
            self.busy[0] += u64::from(self.bench.sampler_activity.val().busy);
            self.busy[1] += u64::from(self.bench.combiner_activity.val().busy);
            self.bench.tick();
            assert!(fragments.len() - source.items.len() - sink.items.len() <= 253, "it holds too many");
            assert!(now - began < 50_000, "the texture stages hang");
        }
        (sink.items, self.bench.clocks() - began)
    }

    /// Loads and runs a draw, and demands the golden model's results to within `bound` codes, at a
    /// level of detail within 3/256 of the true one. Gives the clocks that the fragments took.
    pub fn check(&mut self, draw: &Draw, fragments: &[StageWork], pace: Pace, bound: f64) -> u64 {
        self.load(draw);
        let (results, clocks) = self.run(fragments, pace);
        for (number, (work, result)) in fragments.iter().zip(results).enumerate() {
            assert_eq!((result.specular, result.fbuffer), (work.inputs.specular, work.inputs.fbuffer));
            let found = DVec4::from(Color(result.color.word()).to_rgba().map(f64::from));
            let agrees = |half_steps: i32| {
                let (color, keyed) = draw.shade(work, f64::from(half_steps) / 512.0);
                (color - found).abs().max_element() <= bound + 1e-6 && keyed == result.keyed_out
            };
            assert!(
                (-6..=6).any(agrees),
                "fragment {number}: {found}, keyed {}, not {:?}, with words {:x?}",
                result.keyed_out,
                draw.shade(work, 0.0),
                (0..draw.stages.len()).map(|stage| draw.stage_words(stage)).collect::<Vec<_>>(),
            );
        }
        clocks
    }
}
