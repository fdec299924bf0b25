//! Scan-out: shows a colour buffer at the top left of a black screen, cropped if it is too large. It produces up to one
//! pixel each clock. Until the first flip it reads no memory and shows a test pattern.
//!
//! A flip that does not wait for the vertical sync takes effect with the next burst, so the picture tears. If the new
//! picture has another size or format, the screen is black until that sync.

use hal6_blocks::prelude::*;
use hal6_protocol::command::{Frame, Register};
use hal6_protocol::extended::DisplayFrame;
use hal6_rtl::broadcast::RegisterWrite;

use super::fetcher::Fetcher;
use super::picture::Picture;
use super::test_pattern::TestPattern;
use super::timing::{Period, TimingCounter};
use super::{Mode, Pixel};

/// Makes the video signal from memory.
#[derive(LogicBlock)]
pub struct ScanOut {
    /// The core's clock.
    pub clock: Signal<In, Clock>,
    /// The host's writes, of which `Screen` and `Frame` matter here.
    pub register: Signal<In, RegisterWrite>,
    /// A pulse: show that buffer from the next vertical sync, or at once if `Frame` says so.
    pub flip: Signal<In, bool>,
    /// A pulse: it is shown, and the old buffer is free.
    pub flipped: Signal<Out, bool>,
    /// A pulse for each pixel that was not fetched in time. It is black, and the rest of that frame
    /// is shifted.
    pub underrun: Signal<Out, bool>,
    /// The memory.
    pub memory: ReadClient,
    /// The present pixel of the signal.
    pub pixel: Signal<Out, Pixel>,
    /// Go on to the next.
    pub advance: Signal<In, bool>,
    /// For the test pattern to show.
    pub memory_passed: Signal<In, bool>,
    pattern: TestPattern,
    horizontal: TimingCounter,
    vertical: TimingCounter,
    fetcher: Fetcher,
    screen: DFF<Address>,
    display: DFF<DisplayFrame>,
    frame: Signal<Local, Frame>,
    /// The last column and row of a buffer that fit the screen.
    column_limit: Signal<Local, U<10>>,
    row_limit: Signal<Local, U<10>>,
    /// The picture that waits for the vertical sync, and the one on show.
    pending: DFF<Picture>,
    pending_address: DFF<Address>,
    flipping: DFF<bool>,
    /// `pending` has just been set by a flip that does not wait.
    immediate_flip: DFF<bool>,
    shown: DFF<Picture>,
    shown_address: DFF<Address>,
    /// There has been a flip; and `shown` is that picture's shape.
    enabled: DFF<bool>,
    showing: DFF<bool>,
    was_sync: DFF<bool>,
    starting: DFF<bool>,
    just_flipped: DFF<bool>,
    /// The pixel after `finished`, which has no colour from memory yet, and whether it is in the picture.
    located: DFF<Pixel>,
    in_picture: DFF<bool>,
    /// The next pixel of the screen repeats that one.
    repeated: DFF<bool>,
    finished: DFF<Pixel>,
    missed: DFF<bool>,
    value: Signal<Local, Word>,
    last_column: Constant<U<10>>,
    last_line: Constant<U<10>>,
}

impl ScanOut {
    /// Scan-out in this mode.
    pub fn new(mode: Mode) -> Self {
        // A board that does not test its memory may leave this open.
        let mut memory_passed = Signal::default();
        memory_passed.connect();
        Self {
            memory_passed,
            pattern: TestPattern::new(mode),
            clock: Signal::default(),
            register: Signal::default(),
            flip: Signal::default(),
            flipped: Signal::default(),
            underrun: Signal::default(),
            memory: ReadClient::default(),
            pixel: Signal::default(),
            advance: Signal::default(),
            horizontal: TimingCounter::new(mode.horizontal),
            vertical: TimingCounter::new(mode.vertical),
            fetcher: Fetcher::default(),
            screen: DFF::default(),
            display: DFF::default(),
            frame: Signal::default(),
            column_limit: Signal::default(),
            row_limit: Signal::default(),
            pending_address: DFF::default(),
            immediate_flip: DFF::default(),
            shown_address: DFF::default(),
            enabled: DFF::default(),
            repeated: DFF::default(),
            pending: DFF::default(),
            flipping: DFF::default(),
            shown: DFF::default(),
            showing: DFF::default(),
            was_sync: DFF::default(),
            starting: DFF::default(),
            just_flipped: DFF::default(),
            located: DFF::default(),
            in_picture: DFF::default(),
            finished: DFF::default(),
            missed: DFF::default(),
            value: Signal::default(),
            last_column: Constant::new((mode.horizontal.visible - 1).into()),
            last_line: Constant::new((mode.vertical.visible - 1).into()),
        }
    }
}

impl Logic for ScanOut {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, screen, display, pending, flipping, shown, showing, was_sync, starting);
        dff_setup!(self, clock, just_flipped, located, in_picture, finished, missed);
        dff_setup!(self, clock, pending_address, immediate_flip, shown_address, enabled, repeated);
        clock!(self, clock, horizontal, vertical, fetcher);
        ReadClient::link(&mut self.memory, &mut self.fetcher.memory);

        // The registers.
        self.value.next = self.register.val().value;
        if self.register.val().valid && (self.register.val().register == Register::Screen) {
            self.screen.d.next = self.value.val().get_bits::<23>(0);
        }
        if self.register.val().valid && (self.register.val().register == Register::Frame) {
            self.display.d.next = unsigned_cast(self.value.val());
        }

        // A flip takes the buffer's address and shape.
        self.frame.next = self.display.q.val().frame;
        self.column_limit.next = self.last_column.val();
        self.row_limit.next = self.last_line.val();
        if self.display.q.val().doubled {
            self.column_limit.next = (self.last_column.val() >> 1).into();
            self.row_limit.next = (self.last_line.val() >> 1).into();
        }
        self.immediate_flip.d.next = self.flip.val() && self.display.q.val().immediate;
        if self.flip.val() {
            self.pending_address.d.next = self.screen.q.val();
            self.pending.d.next.stride = (self.frame.val().last_x + 1).into();
            self.pending.d.next.packed = self.frame.val().packed;
            self.pending.d.next.rgb565 = self.display.q.val().rgb565;
            self.pending.d.next.doubled = self.display.q.val().doubled;
            if self.frame.val().packed {
                self.pending.d.next.stride = ((self.frame.val().last_x | 3) - (self.frame.val().last_x >> 2)).into();
            } else if self.display.q.val().rgb565 {
                self.pending.d.next.stride = ((self.frame.val().last_x >> 1) + 1).into();
            }
            self.pending.d.next.last_x = self.column_limit.val();
            if self.frame.val().last_x < self.column_limit.val() {
                self.pending.d.next.last_x = self.frame.val().last_x.to_bits().into();
            }
            self.pending.d.next.last_y = self.row_limit.val();
            if self.frame.val().last_y < self.row_limit.val() {
                self.pending.d.next.last_y = self.frame.val().last_y.to_bits().into();
            }
        }

        // Each vertical sync starts the fetching of a frame, and completes a flip.
        self.was_sync.d.next = self.vertical.period.val() == Period::Sync;
        self.starting.d.next = false;
        self.just_flipped.d.next = self.immediate_flip.q.val();
        if self.immediate_flip.q.val() {
            self.shown_address.d.next = self.pending_address.q.val();
            self.showing.d.next = self.showing.q.val() && self.pending.q.val() == self.shown.q.val();
        }
        if (self.vertical.period.val() == Period::Sync) && !self.was_sync.q.val() {
            self.shown.d.next = self.pending.q.val();
            self.shown_address.d.next = self.pending_address.q.val();
            self.showing.d.next = self.enabled.q.val();
            self.starting.d.next = self.enabled.q.val();
            self.just_flipped.d.next = self.flipping.q.val() || self.immediate_flip.q.val();
            self.flipping.d.next = false;
        }
        if self.flip.val() {
            self.enabled.d.next = true;
            self.flipping.d.next = !self.display.q.val().immediate;
        }
        self.fetcher.address.next = self.shown_address.q.val();
        self.flipped.next = self.just_flipped.q.val();
        self.fetcher.picture.next = self.shown.q.val();
        self.fetcher.start.next = self.starting.q.val();

        // Locate a pixel, then colour it.
        self.horizontal.step.next = self.advance.val();
        self.vertical.step.next = self.horizontal.wraps.val();
        self.missed.d.next = false;
        self.pattern.x.next = self.horizontal.position.val();
        self.pattern.y.next = self.vertical.position.val();
        self.pattern.memory_passed.next = self.memory_passed.val();
        if self.advance.val() {
            self.located.d.next.color = self.pattern.color.val();
            self.located.d.next.visible =
                (self.horizontal.period.val() == Period::Visible) && (self.vertical.period.val() == Period::Visible);
            self.located.d.next.hsync = self.horizontal.period.val() == Period::Sync;
            self.located.d.next.vsync = self.vertical.period.val() == Period::Sync;
            self.in_picture.d.next = self.showing.q.val()
                && (self.horizontal.position.val() <= self.shown.q.val().last_x)
                && (self.vertical.position.val() <= self.shown.q.val().last_y);
            self.repeated.d.next = self.shown.q.val().doubled && !self.horizontal.position.val().get_bit(0);
            if self.shown.q.val().doubled {
                self.in_picture.d.next = self.showing.q.val()
                    && ((self.horizontal.position.val() >> 1) <= self.shown.q.val().last_x)
                    && ((self.vertical.position.val() >> 1) <= self.shown.q.val().last_y);
            }

            self.finished.d.next = self.located.q.val();
            if self.enabled.q.val() || !self.located.q.val().visible {
                self.finished.d.next.color = 0.into();
            }
            if self.in_picture.q.val() && self.fetcher.colors.valid.val() {
                self.finished.d.next.color = self.fetcher.colors.data.val();
            }
            self.missed.d.next = self.in_picture.q.val() && !self.fetcher.colors.valid.val();
        }
        self.pixel.next = self.finished.q.val();
        self.underrun.next = self.missed.q.val();

        // What an underrun left over is thrown away below the picture.
        self.fetcher.stop.next = self.vertical.period.val() == Period::FrontPorch;
        self.fetcher.colors.ready.next = (self.advance.val() && self.in_picture.q.val() && !self.repeated.q.val())
            || (self.vertical.period.val() == Period::FrontPorch);
    }
}
