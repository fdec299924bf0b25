//! Video timing. A line and a frame each have four periods: visible, front porch, sync and back porch. One counter
//! serves for either.

use hal6_blocks::prelude::*;

/// The periods of a line, in pixels, or of a frame, in lines. None is empty, and they sum to at
/// most 1,024.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    /// The picture.
    pub visible: u32,
    /// Blanking before the sync pulse.
    pub front_porch: u32,
    /// The sync pulse.
    pub sync: u32,
    /// Blanking after it.
    pub back_porch: u32,
}

/// A video mode.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    /// A line.
    pub horizontal: Axis,
    /// A frame.
    pub vertical: Axis,
}

impl Mode {
    /// 640×480 at 60 Hz.
    pub const VGA: Self = Self {
        horizontal: Axis { visible: 640, front_porch: 16, sync: 96, back_porch: 48 },
        vertical: Axis { visible: 480, front_porch: 10, sync: 2, back_porch: 33 },
    };
}

codes! {
    pub enum Period {
        Visible,
        FrontPorch,
        Sync,
        BackPorch,
    }
}

/// Counts along one axis.
#[derive(LogicBlock)]
pub struct TimingCounter {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, bool>,
    pub position: Signal<Out, U<10>>,
    pub period: Signal<Out, Period>,
    /// This step ends the line or the frame.
    pub wraps: Signal<Out, bool>,
    count: DFF<U<10>>,
    present: DFF<Period>,
    /// The last position of each period.
    visible_end: Constant<U<10>>,
    front_porch_end: Constant<U<10>>,
    sync_end: Constant<U<10>>,
    back_porch_end: Constant<U<10>>,
}

impl TimingCounter {
    pub fn new(axis: Axis) -> Self {
        let periods = [axis.visible, axis.front_porch, axis.sync, axis.back_porch];
        let end = |count: usize| Constant::new((periods[..count].iter().sum::<u32>() - 1).into());
        Self {
            clock: Signal::default(),
            step: Signal::default(),
            position: Signal::default(),
            period: Signal::default(),
            wraps: Signal::default(),
            count: DFF::default(),
            present: DFF::default(),
            visible_end: end(1),
            front_porch_end: end(2),
            sync_end: end(3),
            back_porch_end: end(4),
        }
    }
}

impl Logic for TimingCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, count, present);
        self.position.next = self.count.q.val();
        self.period.next = self.present.q.val();
        self.wraps.next = false;
        if self.step.val() {
            self.count.d.next = (self.count.q.val() + 1).into();
            if self.count.q.val() == self.visible_end.val() {
                self.present.d.next = Period::FrontPorch;
            }
            if self.count.q.val() == self.front_porch_end.val() {
                self.present.d.next = Period::Sync;
            }
            if self.count.q.val() == self.sync_end.val() {
                self.present.d.next = Period::BackPorch;
            }
            if self.count.q.val() == self.back_porch_end.val() {
                self.present.d.next = Period::Visible;
                self.count.d.next = 0.into();
                self.wraps.next = true;
            }
        }
    }
}
