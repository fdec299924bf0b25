//! The CRC-32 of a packet. Latency 1, a byte each clock.

use crate::prelude::*;

/// Ethernet's polynomial, with its highest power in the lowest bit.
const POLYNOMIAL: u32 = 0xedb8_8320;

/// The CRC of any bytes that end with their own CRC.
const RESIDUE: u32 = 0x2144_df1c;

/// Divides bytes by the polynomial. It holds the remainder inverted, as it is sent, so it starts at 0.
#[derive(LogicBlock)]
pub struct Crc {
    pub clock: Signal<In, Clock>,
    /// The next byte.
    pub data: Signal<In, U<8>>,
    /// Take `data`.
    pub step: Signal<In, bool>,
    /// Start again.
    pub clear: Signal<In, bool>,
    /// The first byte of the CRC. Taking its inverse as `data` brings the next byte here.
    pub low: Signal<Out, U<8>>,
    /// The bytes so far end with their own CRC.
    pub intact: Signal<Out, bool>,
    crc: DFF<Word>,
    /// The bits that leave the remainder in this step. Division is linear, so each has its own term.
    leaving: Signal<Local, U<8>>,
    terms: [Constant<Word>; 8],
    residue: Constant<Word>,
    sum: Signal<Local, Word>,
}

impl Default for Crc {
    fn default() -> Self {
        let term = |bit| (0..8).fold(1u32 << bit, |rest, _| (rest >> 1) ^ ((rest & 1) * POLYNOMIAL));
        Self {
            clock: Signal::default(),
            data: Signal::default(),
            step: Signal::default(),
            clear: Signal::default(),
            low: Signal::default(),
            intact: Signal::default(),
            crc: DFF::default(),
            leaving: Signal::default(),
            terms: std::array::from_fn(|bit| Constant::new(term(bit).into())),
            residue: Constant::new(RESIDUE.into()),
            sum: Signal::default(),
        }
    }
}

impl Logic for Crc {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, crc);
        self.low.next = self.crc.q.val().get_bits::<8>(0);
        self.intact.next = self.crc.q.val() == self.residue.val();

        self.leaving.next = (!self.crc.q.val().get_bits::<8>(0) ^ self.data.val()).into();
        self.sum.next = ((self.crc.q.val() >> 8) | (bits::<32>(255) << 24)).into();
        for position in 0..8 {
            if self.leaving.val().get_bit(position) {
                self.sum.next = (self.sum.val() ^ self.terms[position].val()).into();
            }
        }
        if self.step.val() {
            self.crc.d.next = self.sum.val();
        }
        if self.clear.val() {
            self.crc.d.next = 0.into();
        }
    }
}
