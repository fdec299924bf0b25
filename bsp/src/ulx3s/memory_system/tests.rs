use hal6_blocks::bench::{Bench, rng};
use hal6_blocks::prelude::*;
use hal6_protocol::command::{Frame, Register};
use hal6_protocol::extended::DisplayFrame;
use hal6_rtl::broadcast::RegisterWrite;
use rand::Rng;

use super::MemorySystem;
use crate::sdram::tests::Traffic;
use crate::sdram::{Chip, describe_fault};
use crate::video::{Axis, Mode, PIXEL_MHZ, Pixel};

/// The memory system between a stand-in for the core, the chip and a monitor.
struct Rig {
    system: Bench<MemorySystem>,
    chip: Bench<Chip>,
    core: Traffic,
    mode: Mode,
    clock_mhz: u32,
    pixel_mhz: u32,
    phase: u32,
    pixels: Vec<Pixel>,
    underruns: u32,
    packed: bool,
    rgb565: bool,
    immediate: bool,
    doubled: bool,
}

impl Rig {
    fn new(clock_mhz: u32, horizontal: Axis, lines: u32) -> Self {
        Self::in_mode(
            clock_mhz,
            Mode { horizontal, vertical: Axis { visible: lines, front_porch: 1, sync: 1, back_porch: 1 } },
        )
    }

    fn in_mode(clock_mhz: u32, mode: Mode) -> Self {
        Self {
            system: Bench::new(MemorySystem::new(clock_mhz, 1, mode), |block| &mut block.clock),
            chip: Bench::new(Chip::new(clock_mhz, 1), |block| &mut block.clock),
            core: Traffic::new(1.0),
            mode,
            clock_mhz,
            pixel_mhz: PIXEL_MHZ,
            phase: 0,
            pixels: Vec::new(),
            underruns: 0,
            packed: false,
            rgb565: false,
            immediate: false,
            doubled: false,
        }
    }

    fn tick(&mut self) {
        self.system.advance.next = self.phase + self.pixel_mhz >= self.clock_mhz;
        self.phase = (self.phase + self.pixel_mhz) % self.clock_mhz;
        self.core.drive(&mut self.system.memory);
        self.system.half_word.next = self.chip.half_word.val();
        self.chip.pins.next = self.system.pins.val();
        self.system.settle();
        self.core.observe(&self.system.memory);
        self.pixels.extend(self.system.advance.val().then(|| self.system.pixel.val()));
        self.underruns += u32::from(self.system.underrun.val());
        self.system.tick();
        self.chip.tick();
        assert_eq!(describe_fault(self.chip.fault.val().word() as u8), "no fault");
        assert!(self.chip.clocks() < 60_000, "the memory system has stalled");
    }

    fn write(&mut self, register: Register, value: u32) {
        self.system.register.next = RegisterWrite { valid: true, register, value: value.into() };
        self.tick();
        self.system.register.next = RegisterWrite { valid: false, register, value: 1.into() };
        self.tick();
    }

    /// Fills a buffer at random and flips to it. Gives what the screen should then show.
    fn show(&mut self, address: u32, width: u32, height: u32) -> Vec<u32> {
        let packed = self.packed;
        let frame = Frame { last_x: (width - 1).into(), last_y: (height - 1).into(), packed, ..Frame::default() };
        let display = DisplayFrame { frame, immediate: self.immediate, doubled: self.doubled, rgb565: self.rgb565 };
        let stride = display.row_words();
        (0..stride * height).step_by(32).for_each(|word| self.core.push((address + word).into(), 32, true));
        while !self.core.done() {
            self.tick();
        }
        self.write(Register::Frame, display.word());
        self.write(Register::Screen, address);
        self.system.flip.next = true;
        self.tick();
        self.system.flip.next = false;
        // The registers count only at the time of the flip.
        self.system.register.next = RegisterWrite { valid: true, register: Register::Frame, value: 0.into() };
        self.tick();
        self.system.register.next.register = Register::Screen;
        while !self.system.flipped.val() {
            self.tick();
        }
        self.pixels.clear();
        let (columns, lines) = (self.mode.horizontal.visible, self.mode.vertical.visible);
        let word = |x, y| self.core.contents[&u64::from(address + y * stride + x)];
        let color = |x: u32, y| match (packed, x % 4) {
            _ if self.rgb565 => {
                let pixel = word(x / 2, y) >> (16 * (x % 2));
                let [r, g, b] = [pixel >> 11 & 31, pixel >> 5 & 63, pixel & 31];
                (r * 33 / 4) << 16 | (g * 65 / 16) << 8 | (b * 33 / 4)
            }
            (false, _) => word(x, y) & 0xff_ffff,
            (true, 3) => (0..3).map(|byte| word(x / 4 * 3 + byte, y) >> 24 << (8 * byte)).sum(),
            (true, _) => word(x - x / 4, y) & 0xff_ffff,
        };
        let screen = (0..lines).flat_map(|y| (0..columns).map(move |x| (x, y)));
        let screen = screen.map(|(x, y)| if self.doubled { (x / 2, y / 2) } else { (x, y) });
        screen.map(|(x, y)| if x < width && y < height { color(x, y) } else { 0 }).collect()
    }

    /// The next screenful of visible pixels.
    fn watch(&mut self) -> Vec<u32> {
        let mut colors = Vec::new();
        while colors.len() < (self.mode.horizontal.visible * self.mode.vertical.visible) as usize {
            self.tick();
            colors.extend(self.pixels.pop().filter(|pixel| pixel.visible).map(|pixel| pixel.color.word()));
        }
        colors
    }

    /// Gives the core more long bursts than it can finish, all in one bank.
    fn saturate(&mut self) {
        let mut rng = rng();
        (0..1000).for_each(|_| self.core.push(rng.random_range(64..512) << 14, 32, rng.random()));
        self.core.words_moved = 0;
    }
}

/// Each layout of a colour buffer, as `packed` and `rgb565`.
const LAYOUTS: [(bool, bool); 3] = [(false, false), (true, false), (false, true)];

const SHORT_LINE: Axis = Axis { visible: 40, front_porch: 2, sync: 4, back_porch: 4 };

#[test]
fn small_frames_lie_on_black_and_large_ones_are_cropped() {
    for (packed, rgb565) in LAYOUTS {
        let mut rig = Rig { packed, rgb565, ..Rig::new(100, SHORT_LINE, 4) };
        assert!(rig.watch().iter().all(|&color| color == 0xff_ffff), "a corner of the test pattern is white");
        for (address, width, height) in [(250, 40, 4), (1001, 33, 2), (2000, 70, 6), (3000, 1, 1), (4000, 1030, 2)] {
            let expected = rig.show(address, width, height);
            assert_eq!(rig.watch(), expected, "{width}×{height}, {packed}, {rgb565}");
            assert_eq!(rig.watch(), expected, "{width}×{height} again, {packed}, {rgb565}");
        }
        assert_eq!(rig.underruns, 0);
    }
}

#[test]
fn a_flip_waits_for_the_vertical_sync() {
    let mut rig = Rig::new(100, SHORT_LINE, 4);
    rig.show(0, 8, 1);
    (0..12).for_each(|_| rig.tick());
    assert!(!rig.pixels[0].vsync && rig.pixels[2].vsync && !rig.system.flipped.val());
}

#[test]
fn a_doubled_frame_fills_twice_the_width_and_height() {
    for (packed, rgb565) in LAYOUTS {
        let mut rig = Rig { packed, rgb565, doubled: true, ..Rig::new(100, Axis { visible: 80, ..SHORT_LINE }, 4) };
        for (address, width, height) in [(250, 40, 2), (1001, 33, 1), (2000, 70, 6)] {
            let expected = rig.show(address, width, height);
            assert_eq!(
                [rig.watch(), rig.watch()],
                [expected.clone(), expected],
                "{width}×{height}, {packed}, {rgb565}"
            );
        }
        assert_eq!(rig.underruns, 0);
    }
}

#[test]
fn an_immediate_flip_tears_the_picture_or_blanks_it_if_its_shape_is_new() {
    const LINES: u32 = 96;
    for (width, tears) in [(16, true), (12, false)] {
        // The pixels that were fetched for the old shape are thrown away in the front porch, one each clock.
        let horizontal = Axis { visible: 16, front_porch: 1, sync: 1, back_porch: 6 };
        let mut rig = Rig::in_mode(
            100,
            Mode { horizontal, vertical: Axis { visible: LINES, front_porch: 6, sync: 1, back_porch: 1 } },
        );
        let old = rig.show(0, 16, LINES);
        rig.immediate = true;
        let new = rig.show(4096, width, LINES);
        while !rig.pixels.last().is_some_and(|pixel| pixel.vsync) {
            rig.tick();
        }
        let rest = Vec::from_iter(rig.pixels.iter().filter(|pixel| pixel.visible).map(|pixel| pixel.color.word()));
        assert!(rest.len() > 400, "the flip came with only {} pixels to go", rest.len());
        if tears {
            let first = old.len() - rest.len();
            let fetched = rest.iter().zip(&old[first..]).take_while(|(shown, old)| shown == old).count();
            assert!(fetched < rest.len() && rest[fetched..] == new[first + fetched..]);
        } else {
            assert!(rest[2..].iter().all(|&color| color == 0));
        }
        rig.pixels.clear();
        assert_eq!((rig.watch(), rig.underruns), (new, 0));
    }
}

#[test]
fn the_core_has_all_of_memory_until_the_first_flip() {
    let mut rig = Rig::new(100, SHORT_LINE, 4);
    (0..100).for_each(|burst| rig.core.push(burst * 32, 32, false));
    (0..6750).for_each(|_| rig.tick());
    assert!(rig.core.done());
}

#[test]
fn a_core_that_saturates_memory_causes_no_underrun() {
    for (clock_mhz, core_share) in [(100, 0.6), (50, 0.3)] {
        let mut rig = Rig::new(clock_mhz, Mode::VGA.horizontal, 3);
        let expected = rig.show(100, 640, 3);
        rig.saturate();
        let start = rig.chip.clocks();
        assert_eq!(rig.watch(), expected);
        assert_eq!(rig.underruns, 0);
        assert!(2.0 * rig.core.words_moved as f64 > core_share * (rig.chip.clocks() - start) as f64);
    }
}

#[test]
fn an_underrun_is_reported_and_the_next_frame_is_right() {
    let mut rig = Rig::new(100, Axis { visible: 200, ..SHORT_LINE }, 4);
    let expected = rig.show(0, 200, 4);
    rig.pixel_mhz = 100;
    let spoilt = rig.watch();
    assert!(rig.underruns > 0);
    assert_eq!(rig.underruns as usize, spoilt.iter().filter(|&&color| color == 0).count());
    rig.pixel_mhz = PIXEL_MHZ;
    assert_eq!(rig.watch(), expected);
}
