//! Texel decoding: from the bits of an uncompressed format to 8 bits in each of four channels.

mod dxt;

pub use dxt::DxtDecoder;

use hal6_protocol::state::Format;

use crate::prelude::*;

/// Widens each channel by repeating its bits. A bump format gives du + 128, dv + 128 and L as red,
/// green and blue. `P8` and DXT are not decoded here.
#[derive(LogicBlock, Default)]
pub struct TexelDecoder {
    pub format: Signal<In, Format>,
    pub raw: Signal<In, Word>,
    pub color: Signal<Out, Word>,
    r: Signal<Local, U<8>>,
    g: Signal<Local, U<8>>,
    b: Signal<Local, U<8>>,
    a: Signal<Local, U<8>>,
}

impl Logic for TexelDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.a.next = 255.into();
        self.r.next = self.raw.val().get_bits::<8>(16);
        self.g.next = self.raw.val().get_bits::<8>(8);
        self.b.next = self.raw.val().get_bits::<8>(0);
        if self.format.val() == Format::R5G6B5 {
            self.r.next = ((self.raw.val().get_bits::<5>(11) << 3) | self.raw.val().get_bits::<3>(13)).into();
            self.g.next = ((self.raw.val().get_bits::<6>(5) << 2) | self.raw.val().get_bits::<2>(9)).into();
            self.b.next = ((self.raw.val().get_bits::<5>(0) << 3) | self.raw.val().get_bits::<3>(2)).into();
        } else if self.format.val() == Format::X1R5G5B5 || self.format.val() == Format::A1R5G5B5 {
            self.r.next = ((self.raw.val().get_bits::<5>(10) << 3) | self.raw.val().get_bits::<3>(12)).into();
            self.g.next = ((self.raw.val().get_bits::<5>(5) << 3) | self.raw.val().get_bits::<3>(7)).into();
            self.b.next = ((self.raw.val().get_bits::<5>(0) << 3) | self.raw.val().get_bits::<3>(2)).into();
        } else if self.format.val() == Format::A4R4G4B4 {
            self.r.next = ((self.raw.val().get_bits::<4>(8) << 4) | self.raw.val().get_bits::<4>(8)).into();
            self.g.next = ((self.raw.val().get_bits::<4>(4) << 4) | self.raw.val().get_bits::<4>(4)).into();
            self.b.next = ((self.raw.val().get_bits::<4>(0) << 4) | self.raw.val().get_bits::<4>(0)).into();
        } else if self.format.val() == Format::R3G3B2 {
            self.r.next = ((self.raw.val().get_bits::<3>(5) << 5) | (self.raw.val().get_bits::<3>(5) << 2)).into();
            self.r.next = (self.r.val() | self.raw.val().get_bits::<2>(6)).into();
            self.g.next = ((self.raw.val().get_bits::<3>(2) << 5) | (self.raw.val().get_bits::<3>(2) << 2)).into();
            self.g.next = (self.g.val() | self.raw.val().get_bits::<2>(3)).into();
            self.b.next = ((self.raw.val().get_bits::<2>(0) << 2) | self.raw.val().get_bits::<2>(0)).into();
            self.b.next = ((self.b.val() << 4) | self.b.val()).into();
        } else if self.format.val() == Format::L8 || self.format.val() == Format::A8L8 {
            self.r.next = self.raw.val().get_bits::<8>(0);
            self.g.next = self.raw.val().get_bits::<8>(0);
        } else if self.format.val() == Format::V8U8 || self.format.val() == Format::X8L8V8U8 {
            self.r.next = (self.raw.val().get_bits::<8>(0) ^ 128).into();
            self.g.next = (self.raw.val().get_bits::<8>(8) ^ 128).into();
            self.b.next = self.raw.val().get_bits::<8>(16);
        } else if self.format.val() == Format::L6V5U5 {
            self.r.next = ((self.raw.val().get_bits::<5>(0) << 3) ^ 128).into();
            self.g.next = ((self.raw.val().get_bits::<5>(5) << 3) ^ 128).into();
            self.b.next = ((self.raw.val().get_bits::<6>(10) << 2) | self.raw.val().get_bits::<2>(14)).into();
        }

        match self.format.val() {
            Format::A8R8G8B8 => self.a.next = self.raw.val().get_bits::<8>(24),
            Format::A1R5G5B5 => self.a.next = signed_cast(self.raw.val().get_bits::<1>(15)).into(),
            Format::A4R4G4B4 => {
                self.a.next = ((self.raw.val().get_bits::<4>(12) << 4) | self.raw.val().get_bits::<4>(12)).into()
            }
            Format::A8L8 => self.a.next = self.raw.val().get_bits::<8>(8),
            Format::V8U8 => self.b.next = 255.into(),
            _ => {}
        }
        self.color.next = ((self.a.val() << 24) | (self.r.val() << 16) | (self.g.val() << 8) | self.b.val()).into();
    }
}
