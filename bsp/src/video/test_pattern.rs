//! The picture that shows from power-up until the first flip. It needs no memory, and has no latency.
//!
//! From the top: colour bars; ramps of red, green, blue and grey; and a band that is green if memory has passed its
//! test, and else red. A white border shows whether the monitor crops the picture.

use hal6_blocks::prelude::*;

use super::Mode;

#[derive(LogicBlock)]
pub struct TestPattern {
    pub x: Signal<In, U<10>>,
    pub y: Signal<In, U<10>>,
    pub memory_passed: Signal<In, bool>,
    pub color: Signal<Out, U<24>>,
    /// Which of blue, green and red are lit, and how brightly.
    channels: Signal<Local, U<3>>,
    level: Signal<Local, U<8>>,
    last_column: Constant<U<10>>,
    last_line: Constant<U<10>>,
}

impl TestPattern {
    pub fn new(mode: Mode) -> Self {
        Self {
            x: Signal::default(),
            y: Signal::default(),
            memory_passed: Signal::default(),
            color: Signal::default(),
            channels: Signal::default(),
            level: Signal::default(),
            last_column: Constant::new((mode.horizontal.visible - 1).into()),
            last_line: Constant::new((mode.vertical.visible - 1).into()),
        }
    }
}

impl Logic for TestPattern {
    #[hdl_gen]
    fn update(&mut self) {
        self.level.next = 255.into();
        if !self.x.val().any()
            || !self.y.val().any()
            || self.x.val() == self.last_column.val()
            || self.y.val() == self.last_line.val()
        {
            self.channels.next = 7.into();
        } else if !self.y.val().get_bit(8) {
            self.channels.next = (!self.x.val().get_bits::<3>(6)).into();
        } else if !self.y.val().get_bit(7) {
            self.level.next = self.x.val().get_bits::<8>(0);
            self.channels.next = (bits::<3>(4) >> self.y.val().get_bits::<2>(5)).into();
            if self.y.val().get_bits::<2>(5).all() {
                self.channels.next = 7.into();
            }
        } else if self.memory_passed.val() {
            self.channels.next = 2.into();
        } else {
            self.channels.next = 4.into();
        }

        self.color.next = 0.into();
        for channel in 0..3 {
            if self.channels.val().get_bit(channel) {
                self.color.next = (self.color.val() | (self.level.val() << (8 * channel))).into();
            }
        }
    }
}
