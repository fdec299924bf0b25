//! The sampler against the golden model's, with the test as the host that fills its cache.

use hal6_api::glam::DVec2;
use hal6_api::{Address, Color, Format, Palette, Stage, Texture};
use hal6_blocks::bench::{Bench, Sink, Source, rng};
use hal6_blocks::prelude::*;
use hal6_blocks::texture::sampler::Levels;
use hal6_golden_model::stages::color::{mix, unpack};
use hal6_golden_model::stages::texture::{sampler as model, texel};
use hal6_protocol::compact::{
    Binding, Control, FIRST_SLOT, Miss, PAGE_WORDS, PALETTE_LEVEL, Page, SAMPLE_TABLE, SLOTS, Store,
};
use hal6_protocol::port::UV_FRACTION;
use hal6_protocol::state::{self as wire, Addressing};
use rand::Rng;

use super::{Request, Sampler, Texel};
use crate::load::Load;
use crate::tests::{Loadable, any, load, signed, word};

impl Loadable for Sampler {
    fn port(&mut self) -> &mut Signal<In, Load> {
        &mut self.load
    }
}

/// A 32×8 texture of two levels. Its bytes are random in the bits of `mask`.
fn texture(rng: &mut impl Rng, format: Format, mask: u8) -> Texture {
    let mut level =
        |(width, height)| (0..format.level_bytes(width, height)).map(|_| rng.random::<u8>() & mask).collect();
    let levels = vec![level((32, 8)), level((16, 4))];
    match format {
        Format::P8 => Texture::palettized(Palette::new(rng.random::<[u32; 256]>().map(Color), true), 32, 8, levels),
        _ => Texture::new(format, 32, 8, levels),
    }
    .unwrap()
}

/// Every page of a texture with its words, laid out as [`Page`] says.
fn pages(texture: &Texture, number: usize) -> Vec<(Page, [u32; PAGE_WORDS])> {
    let name = |level: usize, column: u32, row: u32| Page {
        column: column.into(),
        row: row.into(),
        level: level.into(),
        texture: number.into(),
    };
    let mut all = Vec::new();
    for (row, colors) in (0..).zip(texture.palette().iter().flat_map(|palette| palette.colors().chunks(PAGE_WORDS))) {
        all.push((name(PALETTE_LEVEL, 0, row), std::array::from_fn(|index| colors[index].0)));
    }
    let format = texture.format();
    let texels_in_a_word = if format.is_compressed() { 4 } else { 32 / format.bits_per_texel().max(16) as u32 };
    for (level, bytes) in texture.levels().iter().enumerate() {
        let (width, height) = texture.level_size(level);
        let word_at = |x: u32, y: u32| match texels_in_a_word {
            1 => texel::raw(texture, level, x, y),
            2 => texel::raw(texture, level, 2 * x, y) | texel::raw(texture, level, 2 * x + 1, y) << 16,
            _ => {
                let block = bytes.chunks(format.level_bytes(4, 4)).nth((y / 4 * width / 4 + x) as usize).unwrap();
                let from_the_end = block.as_chunks().0.iter().rev().nth(3 - y as usize % 4);
                from_the_end.map_or(0, |&bytes| u32::from_le_bytes(bytes))
            }
        };
        for row in 0..height / 4 {
            for column in 0..width / texels_in_a_word / 4 {
                let words = std::array::from_fn(|n| word_at(4 * column + n as u32 % 4, 4 * row + n as u32 / 4));
                all.push((name(level, column, row), words));
            }
        }
    }
    all
}

struct Rig {
    bench: Bench<Sampler>,
    /// The number of the texture that was stored last. Each has its own, so old tags do no harm.
    number: usize,
}

struct Outputs {
    texels: Vec<Texel>,
    misses: Vec<Miss>,
    /// From the last texel but one to the last.
    period: u64,
}

impl Rig {
    fn new() -> Self {
        Self { bench: Bench::new(Sampler::default(), |sampler| &mut sampler.clock), number: 7 }
    }

    /// Puts each page in the first free slot that is at least `distance` past its home.
    fn store(&mut self, texture: &Texture, distance: usize) {
        self.number += 1;
        let (mut taken, mut reach) = (Vec::from_iter(0..FIRST_SLOT), 0);
        for (page, words) in pages(texture, self.number) {
            let slot = |probes: usize| (page.home() + probes) % SLOTS;
            let probes = (distance..SLOTS).find(|&probes| !taken.contains(&slot(probes))).unwrap();
            taken.push(slot(probes));
            reach = reach.max(probes);
            load(&mut self.bench, Store::Cache, slot(probes), [word(page)]);
            load(&mut self.bench, Store::Cache, slot(probes) * PAGE_WORDS, words.map(i64::from));
        }
        self.set_reach(reach as i64);
    }

    fn set_reach(&mut self, reach: i64) {
        load(&mut self.bench, Store::Control, Control::Reach as usize, [reach]);
    }

    fn bind(&mut self, sample: usize, texture: &Texture, stage: &Stage) {
        let binding = Binding {
            texture: self.number.into(),
            format: match texture.format() {
                Format::Dxt2 | Format::Dxt3 => wire::Format::Dxt3,
                Format::Dxt4 | Format::Dxt5 => wire::Format::Dxt5,
                other => wire::Format::ALL[other as usize],
            },
            long: texture.format().bits_per_texel() == 32,
            compressed: texture.format().is_compressed(),
            keyed: texture.color_key().is_some(),
            log_width: texture.width().ilog2().into(),
            log_height: texture.height().ilog2().into(),
            address_u: Addressing::ALL[stage.address_u as usize - 1],
            address_v: Addressing::ALL[stage.address_v as usize - 1],
        };
        let words = [binding.word(), texture.color_key().unwrap_or(0), stage.border_color.0];
        load(&mut self.bench, Store::Cache, SAMPLE_TABLE + 4 * sample, words.map(i64::from));
    }

    fn run(&mut self, requests: &[Request], take: f64) -> Outputs {
        let (bench, mut source) = (&mut self.bench, Source::new(requests.to_vec(), 1.0));
        let (mut texels, mut misses, mut times) = (Sink::new(take), Sink::new(take), vec![bench.clocks()]);
        while texels.items.len() < requests.len() {
            source.drive(&mut bench.i);
            texels.drive(&mut bench.o);
            misses.drive(&mut bench.misses);
            bench.settle();
            source.observe(&bench.i);
            texels.observe(&bench.o);
            misses.observe(&bench.misses);
            bench.tick();
            times.resize(1 + texels.items.len(), bench.clocks());
            assert!(bench.clocks() - times[texels.items.len()] < 2000, "the sampler hangs");
        }
        let period = times[requests.len()] - times[requests.len() - 1];
        Outputs { texels: texels.items, misses: misses.items, period }
    }

    /// Takes a sample of the stored texture at random, and compares it with the model's. Gives whether it is keyed.
    fn check(&mut self, rng: &mut impl Rng, texture: &Texture, levels: Levels) -> bool {
        let (mut stage, sample) = (Stage::new(0), rng.random_range(0..8));
        (stage.address_u, stage.address_v) = (any(rng, Address::ALL), any(rng, Address::ALL));
        stage.border_color = Color(rng.random());
        self.bind(sample, texture, &stage);
        let [u, v] =
            [(); 2].map(|()| if rng.random_bool(0.7) { rng.random_range(0..1 << 18) } else { signed(rng, 19) });
        let request = Request { u: U::new(u), v: U::new(v), levels, sample: sample.into() };
        let Outputs { texels, misses, .. } = self.run(&[request], 0.5);
        assert_eq!(misses, []);

        let (model, level) = (model::Sampler { stage: &stage, texture }, levels.level.index());
        let position = |level| model.position(level, DVec2::new(u as f64, v as f64) / f64::from(1 << UV_FRACTION));
        let read = |level| model.filter(level, position(level), levels.bilinear);
        let exact = mix(read(level), read(1), levels.fraction.value() as f64 / 256.0);
        // Each lerp that a texel passes through rounds once.
        let roundings = 2 * u8::from(levels.bilinear) + u8::from(levels.fraction.any());
        let error = 255.0 * (unpack(Color(texels[0].color.word())) - exact).abs().max_element();
        let what = format!("{}, {request:?}, {stage:?}", texture.format());
        assert!(error < 0.5 * f64::from(roundings) + 1e-6, "{:?} is {error} codes off: {what}", texels[0]);
        assert_eq!(texels[0].keyed, model.keyed_at(level, position(level)), "{what}");
        texels[0].keyed
    }
}

fn levels(level: usize, fraction: usize, bilinear: bool) -> Levels {
    Levels { fraction: fraction.into(), level: level.into(), bilinear }
}

/// A request near the middle of texel (x, y) of the first level, but far enough from it that all four taps count.
fn near(x: i64, y: i64, levels: Levels) -> Request {
    Request { u: U::new((x << 13) + 5000), v: U::new((y << 15) + 20_000), levels, sample: 0.into() }
}

#[test]
fn every_format_is_found_in_its_pages_and_filtered_as_in_the_model() {
    let (mut rig, mut rng) = (Rig::new(), rng());
    for &format in Format::ALL {
        let texture = texture(&mut rng, format, 0xff);
        rig.store(&texture, 0);
        let fraction = rng.random_range(1..256);
        for levels in [levels(0, 0, false), levels(1, 0, false), levels(0, 0, true), levels(0, fraction, true)] {
            rig.check(&mut rng, &texture, levels);
        }
    }
}

#[test]
fn the_nearest_texel_of_the_finer_level_decides_the_colour_key() {
    let (mut rig, mut rng) = (Rig::new(), rng());
    for format in [Format::A8L8, Format::P8] {
        let texture = texture(&mut rng, format, 1).with_color_key(1).unwrap();
        rig.store(&texture, 0);
        let keyed = Vec::from_iter((0..16).map(|n| rig.check(&mut rng, &texture, levels(0, n % 2 * 200, n % 4 < 3))));
        assert!(keyed.contains(&true) && keyed.contains(&false));
    }
}

#[test]
fn a_page_beyond_reach_is_reported_once_for_each_sample() {
    let (mut rig, texture) = (Rig::new(), texture(&mut rng(), Format::R5G6B5, 0xff));
    rig.store(&texture, 3);
    (0..2).for_each(|sample| rig.bind(sample, &texture, &Stage::new(0)));
    let [first, neighbour, other] = [(17, 5), (22, 7), (9, 2)].map(|(x, y)| near(x, y, levels(0, 0, false)));
    let hit = rig.run(&[first], 1.0);
    assert_eq!((hit.texels[0].color.word(), hit.misses), (texel::fetch(&texture, 0, 17, 5).0, vec![]));

    rig.set_reach(2);
    let misses = rig.run(&[first, neighbour, other, first, Request { sample: 1.into(), ..first }], 0.3).misses;
    let miss = |(column, row, sample): (u32, u32, u32)| Miss {
        page: Page { column: column.into(), row: row.into(), level: 0.into(), texture: rig.number.into() },
        turn: sample.into(),
    };
    assert_eq!(misses, [(2, 1, 0), (1, 0, 0), (2, 1, 1)].map(miss));
}

#[test]
fn samples_take_their_stated_clocks() {
    let mut rig = Rig::new();
    let mut clocks = |format, distance, fraction| {
        // With this texture number, and only the palette's first page in use, no page is pushed from its slot.
        rig.number = 7;
        load(&mut rig.bench, Store::Cache, 0, [0; SLOTS]);
        let texture = texture(&mut rng(), format, 0x0f);
        rig.store(&texture, distance);
        rig.bind(0, &texture, &Stage::new(0));
        rig.run(&[near(1, 1, levels(0, fraction, true)); 2], 1.0).period
    };
    let (bilinear, trilinear) = (clocks(Format::L8, 0, 0), clocks(Format::L8, 0, 100));
    let more_for_a_tap = [(Format::L8, 1), (Format::P8, 0), (Format::Dxt1, 0), (Format::Dxt3, 0), (Format::Dxt5, 0)]
        .map(|(format, distance)| (clocks(format, distance, 0) - bilinear) as f64 / 4.0);
    assert_eq!((bilinear, trilinear, more_for_a_tap), (47, 97, [2.0, 4.0, 10.0, 18.0, 18.0]));
}
