//! Loads one of the geometry engine's programs, and runs it once for each of many jobs.

use hal6_api::Result;
use hal6_microcode::Overlay;
use hal6_protocol::compact::{Sent, Store, Verb};
use hal6_protocol::engine::Program;
use hal6_protocol::layout::Packed;
use hal6_protocol::port::{Port, Value};

use super::board::{Board, unpack};
use super::rounds::{self, Work};
use crate::Transport;
use crate::link::PendingReply;

/// The counters are read after this many jobs, well before the board's clock counter can wrap.
const JOBS_PER_COUNTER_READ: usize = 1024;

/// What the engine is given for one run.
pub struct Job<'a> {
    pub constants: &'a [(usize, i64)],
    /// Input words, each with its offset in the engine's inbox.
    pub inbox: Vec<(usize, u32)>,
}

struct Jobs<F> {
    program: Program,
    overlay: Overlay,
    job: F,
    sent: Vec<Vec<(Port, Value)>>,
}

/// Runs `count` jobs, and returns the words that each one output, including its `End`.
pub fn run<'a>(
    board: &mut Board<impl Transport>,
    program: Program,
    count: usize,
    job: impl Fn(usize) -> Job<'a>,
) -> Result<Vec<Vec<(Port, Value)>>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let overlay = Overlay::new(program);
    [Store::Tile, Store::Cache, Store::Data].into_iter().for_each(|store| board.invalidate(store));
    board.write_from(Store::Tile, 0, overlay.code().map(|instruction| instruction.pack() as i64))?;
    board.write_from(Store::Cache, 0, overlay.code().map(|instruction| (instruction.pack() >> 32) as i64))?;
    board.write(Store::Data, overlay.literals())?;

    let mut jobs = Jobs { program, overlay, job, sent: vec![Vec::new(); count] };
    rounds::run_all(board, &mut jobs, count)?;
    Ok(jobs.sent)
}

impl<'a, F: Fn(usize) -> Job<'a>> Work for Jobs<F> {
    fn ask(&mut self, board: &mut Board<impl Transport>, number: usize) -> Result<Vec<PendingReply>> {
        let (Job { constants, inbox }, overlay) = ((self.job)(number), &self.overlay);
        let constants = constants.iter().filter_map(|&(index, value)| Some((overlay.constant(index)?, value)));
        let inbox = inbox.into_iter().map(|(offset, word)| (overlay.inbox(offset), (word as i32).into()));
        board.write(Store::Data, constants.chain(inbox))?;
        if (number + 1).is_multiple_of(JOBS_PER_COUNTER_READ) {
            board.request_counters(false)?;
        }
        Ok(vec![board.start(Verb::Ask, Store::Job, 0)?])
    }

    fn take(&mut self, number: usize, replies: Vec<Vec<u8>>) -> Result<()> {
        let word = |Sent { value, port }| (Port::unpack(port.pack()), value);
        self.sent[number] = replies[0].chunks_exact(Sent::WIDTH / 8).map(unpack).map(word).collect();
        Ok(())
    }

    fn describe(&self, number: usize) -> String {
        format!("the engine's {:?} job {} of {}", self.program, number + 1, self.sent.len())
    }
}
