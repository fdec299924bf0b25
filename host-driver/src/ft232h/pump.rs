//! Runs the bulk endpoints on a thread that joins small writes into large transfers.
//!
//! A transfer for each kilobyte would cost 35,000 system calls and as many short packets in a second. So bytes wait
//! while enough transfers are in flight, and the thread submits them as those end, whatever the program is doing.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use hal6_api::{Error, Result};

use super::pipes::{BulkPipes, Completion, UsbFault};
use super::stream::TRANSFER_BYTES;

/// The most OUT transfers in flight.
const WRITES: usize = 8;

/// With this many in flight the bus is busy, so a part of a packet can wait for more bytes.
const BUSY: usize = 2;

/// The thread's longest sleep. A completion or an order wakes it sooner.
const SLEEP: Duration = Duration::from_secs(1);

enum Order {
    Write(Vec<u8>),
    Read(usize),
    Stop,
}

/// The program's end of the thread.
pub struct Pump {
    orders: Sender<Order>,
    completions: Receiver<Completion>,
    thread: Option<JoinHandle<()>>,
    packet_bytes: usize,
    started: Instant,
}

impl Pump {
    pub(super) fn start(pipes: impl BulkPipes + Send + 'static) -> Result<Self> {
        let packet_bytes = pipes.packet_bytes();
        let ((orders, ordered), (completed, completions)) = (channel(), channel());
        let worker = Worker { pipes, waiting: VecDeque::new(), in_flight: VecDeque::new() };
        let thread = thread::Builder::new()
            .name("hal6-ft232h".into())
            .spawn(move || worker.run(&ordered, &completed))
            .map_err(|error| Error::device(format!("cannot start the FT232H's thread: {error}")))?;
        Ok(Self { orders, completions, thread: Some(thread), packet_bytes, started: Instant::now() })
    }

    fn order(&self, order: Order) {
        // If the thread has ended, `wait` says why.
        if let (Ok(()), Some(thread)) = (self.orders.send(order), &self.thread) {
            thread.thread().unpark();
        }
    }
}

impl BulkPipes for Pump {
    fn packet_bytes(&self) -> usize {
        self.packet_bytes
    }

    fn submit_out(&mut self, bytes: Vec<u8>) {
        self.order(Order::Write(bytes));
    }

    fn submit_in(&mut self, length: usize) {
        self.order(Order::Read(length));
    }

    fn wait(&mut self, timeout: Duration) -> Option<Completion> {
        match self.completions.recv_timeout(timeout) {
            Ok(completion) => Some(completion),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Completion::Failed(UsbFault::Other("its thread has ended".into())))
            }
        }
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }
}

impl Drop for Pump {
    /// Waits for the thread to close the device, so that it can be opened again.
    fn drop(&mut self) {
        self.order(Order::Stop);
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

struct Worker<P> {
    pipes: P,
    waiting: VecDeque<u8>,
    /// The bytes that the chip has yet to take of each OUT transfer.
    in_flight: VecDeque<usize>,
}

impl<P: BulkPipes> Worker<P> {
    fn run(mut self, orders: &Receiver<Order>, completed: &Sender<Completion>) {
        loop {
            match orders.try_recv() {
                Ok(Order::Write(bytes)) => self.waiting.extend(bytes),
                Ok(Order::Read(length)) => self.pipes.submit_in(length),
                Ok(Order::Stop) | Err(TryRecvError::Disconnected) => return,
                Err(TryRecvError::Empty) => {
                    self.submit_writes();
                    let Some(completion) = self.pipes.wait(SLEEP) else { continue };
                    if let Completion::Sent(count) = completion {
                        self.retire(count);
                    }
                    let failed = matches!(completion, Completion::Failed(_));
                    if completed.send(completion).is_err() || failed {
                        return;
                    }
                }
            }
        }
    }

    fn submit_writes(&mut self) {
        while self.in_flight.len() < WRITES {
            let mut length = self.waiting.len().min(TRANSFER_BYTES);
            if self.in_flight.len() >= BUSY {
                length -= length % self.pipes.packet_bytes();
            }
            if length == 0 {
                return;
            }
            self.in_flight.push_back(length);
            self.pipes.submit_out(self.waiting.drain(..length).collect());
        }
    }

    fn retire(&mut self, mut count: usize) {
        while let Some(left) = self.in_flight.front_mut() {
            if count < *left {
                *left -= count;
                return;
            }
            count -= *left;
            self.in_flight.pop_front();
        }
    }
}
