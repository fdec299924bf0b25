//! Finds the read window: the longest run of consecutive working phases. It is given one phase's test result at a time,
//! in order. Latency 3.

use hal6_blocks::prelude::*;

record! {
    /// Phases that follow each other.
    struct Window {
        first: U<8>,
        middle: U<8>,
        width: U<8>,
    }
}

#[derive(LogicBlock)]
pub struct WindowFinder {
    pub clock: Signal<In, Clock>,
    /// A pulse: `phase` has been tested, and it `works` or not. `phase` stays for a clock more.
    pub sample: Signal<In, bool>,
    pub phase: Signal<In, U<8>>,
    pub works: Signal<In, bool>,
    /// The longest run so far. If it is empty or the whole period, its middle is 0.
    pub first: Signal<Out, U<8>>,
    pub middle: Signal<Out, U<8>>,
    pub width: Signal<Out, U<8>>,
    sampled: DFF<bool>,
    worked: DFF<bool>,
    present: DFF<Window>,
    longest: DFF<Window>,
    steps: Constant<U<8>>,
}

impl WindowFinder {
    pub fn new(steps: u32) -> Self {
        Self {
            clock: Signal::default(),
            sample: Signal::default(),
            phase: Signal::default(),
            works: Signal::default(),
            first: Signal::default(),
            middle: Signal::default(),
            width: Signal::default(),
            sampled: DFF::default(),
            worked: DFF::default(),
            present: DFF::default(),
            longest: DFF::default(),
            steps: Constant::new(steps.into()),
        }
    }
}

impl Logic for WindowFinder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sampled, worked, present, longest);
        self.sampled.d.next = self.sample.val();
        self.worked.d.next = self.works.val();
        if self.sampled.q.val() {
            if !self.worked.q.val() {
                self.present.d.next.width = 0.into();
            } else if !self.present.q.val().width.any() {
                self.present.d.next.first = self.phase.val();
                self.present.d.next.middle = self.phase.val();
                self.present.d.next.width = 1.into();
            } else if self.present.q.val().width != self.steps.val() {
                // The middle moves on at half the speed of the end.
                self.present.d.next.width = (self.present.q.val().width + 1).into();
                if bits::<1>(self.present.q.val().width) == 0 {
                    self.present.d.next.middle = (self.present.q.val().middle + 1).into();
                    if bits::<8>(self.steps.val() - 1) == self.present.q.val().middle {
                        self.present.d.next.middle = 0.into();
                    }
                }
            }
        }
        if self.present.q.val().width > self.longest.q.val().width {
            self.longest.d.next = self.present.q.val();
        }

        self.first.next = self.longest.q.val().first;
        self.width.next = self.longest.q.val().width;
        self.middle.next = self.longest.q.val().middle;
        if self.longest.q.val().width == self.steps.val() {
            self.middle.next = 0.into();
        }
    }
}
