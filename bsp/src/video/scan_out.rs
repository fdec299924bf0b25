//! Shows a colour buffer at the top left of a black screen, cropped if it is too large. It gives up
//! to a pixel each clock, and reads no memory until the first flip.

use hal6_protocol::command::{Frame, Register};
use hal6_rtl::broadcast::RegisterWrite;
use hal6_rtl::prelude::*;

use super::fetcher::{Fetcher, Picture};
use super::timing::{Beam, Period};
use super::{Mode, Pixel};

/// Makes the video signal from memory.
#[derive(LogicBlock)]
pub struct ScanOut {
    /// The core's clock.
    pub clock: Signal<In, Clock>,
    /// The host's writes, of which `Screen` and `Frame` matter here.
    pub register: Signal<In, RegisterWrite>,
    /// A pulse: show that buffer from the next vertical sync.
    pub flip: Signal<In, bool>,
    /// A pulse: that sync has come, and the old buffer is free.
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
    across: Beam,
    down: Beam,
    fetcher: Fetcher,
    screen: DFF<Address>,
    frame: DFF<Frame>,
    /// The picture that waits for the vertical sync, and the one on show.
    coming: DFF<Picture>,
    flipping: DFF<bool>,
    shown: DFF<Picture>,
    showing: DFF<bool>,
    was_sync: DFF<bool>,
    starting: DFF<bool>,
    just_flipped: DFF<bool>,
    /// The pixel after `finished`, which has no colour yet, and whether it is in the picture.
    located: DFF<Pixel>,
    in_picture: DFF<bool>,
    finished: DFF<Pixel>,
    missed: DFF<bool>,
    value: Signal<Local, Word>,
    last_column: Constant<U<10>>,
    last_line: Constant<U<10>>,
}

impl ScanOut {
    /// Scan-out in this mode.
    pub fn new(mode: Mode) -> Self {
        Self {
            clock: Signal::default(),
            register: Signal::default(),
            flip: Signal::default(),
            flipped: Signal::default(),
            underrun: Signal::default(),
            memory: ReadClient::default(),
            pixel: Signal::default(),
            advance: Signal::default(),
            across: Beam::new(mode.horizontal),
            down: Beam::new(mode.vertical),
            fetcher: Fetcher::default(),
            screen: DFF::default(),
            frame: DFF::default(),
            coming: DFF::default(),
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
        dff_setup!(self, clock, screen, frame, coming, flipping, shown, showing, was_sync, starting);
        dff_setup!(self, clock, just_flipped, located, in_picture, finished, missed);
        clock!(self, clock, across, down, fetcher);
        ReadClient::link(&mut self.memory, &mut self.fetcher.memory);

        // The registers.
        self.value.next = self.register.val().value;
        if self.register.val().valid && (self.register.val().register == Register::Screen) {
            self.screen.d.next = self.value.val().get_bits::<23>(0);
        }
        if self.register.val().valid && (self.register.val().register == Register::Frame) {
            self.frame.d.next = unsigned_cast(self.value.val());
        }

        // Each vertical sync starts the fetching of a frame, and completes a flip.
        self.was_sync.d.next = self.down.period.val() == Period::Sync;
        self.starting.d.next = false;
        self.just_flipped.d.next = false;
        if (self.down.period.val() == Period::Sync) && !self.was_sync.q.val() {
            self.shown.d.next = self.coming.q.val();
            self.showing.d.next = self.showing.q.val() || self.flipping.q.val();
            self.starting.d.next = self.showing.q.val() || self.flipping.q.val();
            self.just_flipped.d.next = self.flipping.q.val();
            self.flipping.d.next = false;
        }
        if self.flip.val() {
            self.flipping.d.next = true;
            self.coming.d.next.address = self.screen.q.val();
            self.coming.d.next.stride = (self.frame.q.val().last_x + 1).into();
            self.coming.d.next.packed = self.frame.q.val().packed;
            if self.frame.q.val().packed {
                self.coming.d.next.stride = ((self.frame.q.val().last_x | 3) - (self.frame.q.val().last_x >> 2)).into();
            }
            self.coming.d.next.last_x = self.last_column.val();
            if self.frame.q.val().last_x < self.last_column.val() {
                self.coming.d.next.last_x = self.frame.q.val().last_x.to_bits().into();
            }
            self.coming.d.next.last_y = self.last_line.val();
            if self.frame.q.val().last_y < self.last_line.val() {
                self.coming.d.next.last_y = self.frame.q.val().last_y.to_bits().into();
            }
        }
        self.flipped.next = self.just_flipped.q.val();
        self.fetcher.picture.next = self.shown.q.val();
        self.fetcher.start.next = self.starting.q.val();

        // Locate a pixel, then colour it.
        self.across.step.next = self.advance.val();
        self.down.step.next = self.across.wraps.val();
        self.missed.d.next = false;
        if self.advance.val() {
            self.located.d.next.visible =
                (self.across.period.val() == Period::Visible) && (self.down.period.val() == Period::Visible);
            self.located.d.next.hsync = self.across.period.val() == Period::Sync;
            self.located.d.next.vsync = self.down.period.val() == Period::Sync;
            self.in_picture.d.next = self.showing.q.val()
                && (self.across.position.val() <= self.shown.q.val().last_x)
                && (self.down.position.val() <= self.shown.q.val().last_y);

            self.finished.d.next = self.located.q.val();
            if self.in_picture.q.val() && self.fetcher.colors.valid.val() {
                self.finished.d.next.color = self.fetcher.colors.data.val();
            }
            self.missed.d.next = self.in_picture.q.val() && !self.fetcher.colors.valid.val();
        }
        self.pixel.next = self.finished.q.val();
        self.underrun.next = self.missed.q.val();

        // What an underrun left over is thrown away below the picture.
        self.fetcher.stop.next = self.down.period.val() == Period::FrontPorch;
        self.fetcher.colors.ready.next =
            (self.advance.val() && self.in_picture.q.val()) || (self.down.period.val() == Period::FrontPorch);
    }
}
