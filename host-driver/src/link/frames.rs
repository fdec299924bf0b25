//! The link's extended commands: rendering in the background, fences, and the count of presented frames.

use std::collections::VecDeque;
use std::time::Duration;

use hal6_api::Result;
use hal6_protocol::command::Opcode;
use hal6_protocol::extended::{
    CopyMode, CopySize, Extended, Frames, NO_RGB565_DISPLAY, OVERLAP_REVISION, RGB565_REVISION, Work,
};
use hal6_protocol::layout::Packed;

use super::encode::header;
use super::{Command, Link};
use crate::Transport;

/// The words of a block of 32-bit texels.
const BLOCK_WORDS: usize = 16;

/// The most blocks down that one `Copy` has.
const MOST_ROWS: usize = 1 << 12;

/// How many frames the host may send beyond the one that is being drawn. More would only add to a game's lag.
const FRAMES_AHEAD: usize = 2;

/// The most frames that are timed between resets of the statistics: 18 minutes of them, at 60 a second.
const MOST_TIMED: usize = 1 << 16;

/// The frames that have been presented.
#[derive(Default)]
pub struct FrameLog {
    /// What the board last said, and how many frames that makes ready to show.
    last: Frames,
    ready: u64,
    /// The positions after the last few frames' commands.
    ends: VecDeque<u64>,
    /// From the start of timing on: the bytes sent by the end of each frame, and when each was seen to be ready.
    pub sent: Vec<u64>,
    pub ready_at: Vec<Duration>,
}

impl FrameLog {
    /// Takes what a status says of frames.
    pub fn observe(&mut self, frames: Frames, now: Duration) {
        let new = frames.drawn.value().wrapping_sub(self.last.drawn.value()) % 16;
        self.last = frames;
        (0..new).for_each(|_| self.note_ready(now));
    }

    fn note_ready(&mut self, now: Duration) {
        self.ready += 1;
        self.ready_at.extend((self.ready_at.len() <= MOST_TIMED).then_some(now));
    }

    pub fn flips_waiting(&self) -> u64 {
        self.last.waiting.value()
    }
}

impl<T: Transport> Link<T> {
    /// Whether the board has the extended commands.
    pub(crate) fn is_extended(&self) -> bool {
        self.revision() >= 1
    }

    /// Whether the board can store and show a colour buffer of 16-bit pixels.
    pub(crate) fn shows_rgb565(&self) -> bool {
        self.revision() >= RGB565_REVISION && self.session.revision & NO_RGB565_DISPLAY == 0
    }

    /// Whether the board can bin a frame while it renders the last.
    pub(crate) fn can_overlap(&self) -> bool {
        self.revision() >= OVERLAP_REVISION
    }

    /// Whether no command has been queued that waits for the work in the background.
    pub(crate) fn is_in_background(&self) -> bool {
        self.in_background
    }

    /// The commands that wait for any work in the background, write some registers, and start new work.
    pub(super) fn start_commands(&mut self, registers: Vec<Command>, work: Work) -> Vec<u32> {
        let fence = std::mem::take(&mut self.overlapping).then(|| Extended::Background.header(0));
        fence.into_iter().chain(registers.concat()).chain([Extended::Background.header(work.word())]).collect()
    }

    /// Writes the registers that describe some work, and starts it in the background.
    pub(crate) fn start(&mut self, registers: Vec<Command>, work: Work) -> Result<()> {
        let commands = self.start_commands(registers, work);
        self.push(&commands)?;
        self.in_background = work != Work::default();
        self.flush()
    }

    /// Lets the commands up to the next fence or start run beside a render that was started with `overlap`.
    pub(crate) fn overlap(&mut self) -> Result<()> {
        self.overlapping = true;
        self.push(&[Extended::Overlap.header(0)])
    }

    /// Makes later commands, and writes to memory, wait for the work in the background.
    pub(crate) fn fence(&mut self) -> Result<()> {
        let overlapping = std::mem::take(&mut self.overlapping);
        if self.in_background || overlapping { self.push(&[Extended::Background.header(0)]) } else { Ok(()) }
    }

    /// Runs the commands of a table of segments.
    pub(crate) fn call(&mut self, table: u32, segments: usize) -> Result<()> {
        self.push(&[Extended::Call.header(segments as u32), table])
    }

    pub(crate) fn copy(&mut self, mode: CopyMode, source: u32, destination: u32, size: CopySize) -> Result<()> {
        self.push(&[Extended::Copy.header(mode.word()), source, destination, size.word()])
    }

    /// Copies words as they are, as if they were a texture one block wide. Both blocks must have room for a multiple
    /// of 16, as all do.
    pub fn copy_words(&mut self, source: u32, destination: u32, count: usize) -> Result<()> {
        let (whole, blocks) = (15.into(), count.div_ceil(BLOCK_WORDS));
        let mode = CopyMode { columns: whole, rows: whole, stride: BLOCK_WORDS.into(), ..CopyMode::default() };
        for first in (0..blocks).step_by(MOST_ROWS) {
            let last_row = ((blocks - first).min(MOST_ROWS) - 1).into();
            let offset = (first * BLOCK_WORDS) as u32;
            let size = CopySize { stride: 4.into(), last_column: 0.into(), last_row };
            self.copy(mode, source + offset, destination + offset, size)?;
        }
        Ok(())
    }

    /// Waits until every command has run, with any work in the background, and the board has said what came of that.
    fn finish_background(&mut self) -> Result<()> {
        if self.is_extended() {
            // A status takes its count of frames before its position, so only the one after the fence's is current.
            self.push(&[Extended::Background.header(0)])?;
            self.finish()?;
            self.push(&[header(Opcode::Nop, 0, 0)])?;
        }
        self.finish()
    }

    /// Lets an earlier host's last frame finish, so that it is not counted as one of ours.
    pub(crate) fn start_counting_frames(&mut self) -> Result<()> {
        self.finish_background()?;
        self.session.frames.ready = 0;
        Ok(())
    }

    /// Forgets the frames that have been timed.
    pub(crate) fn start_timing_frames(&mut self) {
        self.session.frames.sent = vec![self.session.traffic.bytes_to_board];
        self.session.frames.ready_at = vec![self.session.transport.now()];
    }

    pub(crate) fn frame_log(&self) -> &FrameLog {
        &self.session.frames
    }

    /// Notes that all of a frame's commands have been queued, and waits if the board is too many frames behind.
    /// A board without the extended commands has drawn the frame by then.
    pub(crate) fn end_frame(&mut self) -> Result<()> {
        self.flush()?;
        let (extended, end, now) = (self.is_extended(), self.session.sent(), self.session.transport.now());
        let log = &mut self.session.frames;
        log.sent.extend((log.sent.len() <= MOST_TIMED).then_some(self.session.traffic.bytes_to_board));
        if !extended {
            log.note_ready(now);
        }
        log.ends.push_back(end);
        let oldest = (log.ends.len() > FRAMES_AHEAD).then(|| log.ends.pop_front()).flatten();
        oldest.map_or(Ok(()), |position| self.session.wait_for(position))
    }

    /// Waits until every command has run, and the last flip is on the screen.
    pub(crate) fn wait_for_flips(&mut self) -> Result<()> {
        self.finish_background()?;
        self.session.wait_for_flips()
    }

    /// The frames that have reached the screen. Only a board that cannot say so is waited for.
    pub(crate) fn frames_shown(&mut self) -> Result<u64> {
        if self.is_extended() { self.session.glance() } else { self.finish() }?;
        Ok(self.session.frames.ready.saturating_sub(self.session.frames.flips_waiting()))
    }
}
