//! What every block needs in scope: rust-hdl, with hal6's bit vectors in place of its own.

pub use hal6_protocol::layout::Packed;
pub use hal6_protocol::memory::{Address, Argb, DepthStencil, Word};
pub use hal6_protocol::number::{SignedLiteral, U, bits, signed_cast, unsigned_cast};
pub use hal6_protocol::{codes, record};
pub use rust_hdl_core::prelude::{
    Bits, Block, Clock, Constant, In, InOut, LiteralType, Local, Logic, LogicBlock, LogicInterface, LogicJoin,
    LogicLink, LogicState, LogicStruct, Out, Signal, Synth, ToBits, TypeDescriptor, TypeField, TypeKind, VCDValue,
    Verilog, VerilogLiteral, ast, bit_cast, block, clock, clog2, hdl_gen, logic, probe, synth, type_descriptor,
};
pub use rust_hdl_widgets::prelude::{DFF, dff_setup};

pub use crate::formats::*;
pub use crate::latency_tests;
pub use crate::memory::{
    BURST_WORDS, Burst, RAM_LATENCY, Ram, ReadClient, ReadServer, SmallRam, WriteClient, WriteServer,
};
pub use crate::stream::{DeepFifo, Delay, Fifo, NO_BACKPRESSURE, Replay, Rx, SYNCHRONIZER_STAGES, Skid, Tx, margin};
