//! An FT232H as USB shows it, on a clock of its own, with a board that can echo what it takes.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::{BulkPipes, Completion, ControlPipe, UsbFault};

const BYTE_TIME: Duration = Duration::from_nanos(25);
const ROUND_TRIP: Duration = Duration::from_millis(1);
const LATENCY_TIMER: Duration = Duration::from_millis(2);
const STATUS: [u8; 2] = [0x32, 0x60];

pub struct Chip {
    pub packet_bytes: usize,
    pub eeprom: Vec<u8>,
    pub echo: bool,
    /// The board takes no byte.
    pub deaf: bool,
    /// Every operation fails after this many more.
    pub fault: Option<(usize, UsbFault)>,
    /// Each control request, with its value and its index, and when it was made.
    pub requests: Vec<((u8, u16, u16), Duration)>,
    pub taken: Vec<u8>,
    pub to_host: VecDeque<u8>,
    /// IN transfers that come exactly so, before any others.
    pub script: VecDeque<Vec<u8>>,
    pub write_lengths: Vec<usize>,
    /// The OUT transfers, each with the time of its completion.
    pub writes: VecDeque<(Duration, Vec<u8>)>,
    pub reads: VecDeque<usize>,
    pub now: Duration,
    bus_free: Duration,
    last_read: Duration,
    random: StdRng,
}

impl Chip {
    fn operate(&mut self) -> Result<(), UsbFault> {
        match &mut self.fault {
            Some((0, fault)) => return Err(fault.clone()),
            Some((left, _)) => *left -= 1,
            None => {}
        }
        Ok(())
    }

    fn request(&mut self, request: u8, value: u16, index: u16) -> Result<(), UsbFault> {
        self.requests.push(((request, value, index), self.now));
        self.operate()
    }

    fn wait(&mut self, timeout: Duration) -> Option<Completion> {
        if let Err(fault) = self.operate() {
            return Some(Completion::Failed(fault));
        }
        let idle = self.to_host.is_empty() && self.script.is_empty();
        let read = self.reads.front().map(|_| self.last_read + if idle { LATENCY_TIMER } else { ROUND_TRIP / 8 });
        let write = self.writes.front().filter(|_| !self.deaf).map(|&(due, _)| due);
        let Some(due) = read.into_iter().chain(write).min().filter(|&due| due <= self.now + timeout) else {
            self.now += timeout;
            return None;
        };
        self.now = self.now.max(due);
        Some(if write == Some(due) { self.write() } else { self.read() })
    }

    /// Takes the first OUT transfer, or a part of it.
    fn write(&mut self) -> Completion {
        let (due, mut bytes) = self.writes.pop_front().unwrap();
        if bytes.len() > 1 && self.random.random_bool(0.3) {
            self.writes.push_front((due, bytes.split_off(self.random.random_range(1..bytes.len()))));
        }
        self.taken.extend(&bytes);
        if self.echo {
            self.to_host.extend(&bytes);
        }
        Completion::Sent(bytes.len())
    }

    /// Fills an IN transfer, or ends it with a short packet at a random place.
    fn read(&mut self) -> Completion {
        let length = self.reads.pop_front().unwrap();
        self.last_read = self.now;
        if let Some(transfer) = self.script.pop_front() {
            return Completion::Received(transfer);
        }
        let mut transfer = Vec::new();
        while transfer.len() < length && transfer.len() % self.packet_bytes == 0 {
            let most = self.to_host.len().min(self.packet_bytes - STATUS.len());
            let count = if self.random.random_bool(0.05) { self.random.random_range(0..=most) } else { most };
            transfer.extend(STATUS.into_iter().chain(self.to_host.drain(..count)));
        }
        Completion::Received(transfer)
    }
}

/// A handle on the chip, of which the transport has one and the test another.
#[derive(Clone)]
pub struct Mock {
    chip: Arc<Mutex<Chip>>,
    /// Each wait takes a little real time, as suits the pump's thread.
    pub paced: bool,
}

impl Mock {
    pub fn new(seed: u64) -> Self {
        let chip = Chip {
            packet_bytes: 512,
            eeprom: vec![0x11, 0x00],
            echo: false,
            deaf: false,
            fault: None,
            requests: Vec::new(),
            taken: Vec::new(),
            to_host: VecDeque::new(),
            script: VecDeque::new(),
            write_lengths: Vec::new(),
            writes: VecDeque::new(),
            reads: VecDeque::new(),
            now: Duration::ZERO,
            bus_free: Duration::ZERO,
            last_read: Duration::ZERO,
            random: StdRng::seed_from_u64(seed),
        };
        Self { chip: Arc::new(Mutex::new(chip)), paced: false }
    }

    pub fn chip(&self) -> MutexGuard<'_, Chip> {
        self.chip.lock().unwrap()
    }

    /// Whether this is the last handle.
    pub fn is_closed(&self) -> bool {
        Arc::strong_count(&self.chip) == 1
    }
}

impl ControlPipe for Mock {
    fn control_out(&mut self, request: u8, value: u16, index: u16) -> Result<(), UsbFault> {
        self.chip().request(request, value, index)
    }

    fn control_in(&mut self, request: u8, value: u16, index: u16, length: u16) -> Result<Vec<u8>, UsbFault> {
        assert_eq!(length, 2, "the EEPROM is read a word at a time");
        self.chip().request(request, value, index)?;
        Ok(self.chip().eeprom.clone())
    }

    fn pause(&mut self, time: Duration) {
        self.chip().now += time;
    }
}

impl BulkPipes for Mock {
    fn packet_bytes(&self) -> usize {
        self.chip().packet_bytes
    }

    fn submit_out(&mut self, bytes: Vec<u8>) {
        assert!(!bytes.is_empty(), "an OUT transfer is empty");
        let chip = &mut *self.chip();
        chip.bus_free = chip.bus_free.max(chip.now) + BYTE_TIME * bytes.len() as u32;
        chip.write_lengths.push(bytes.len());
        chip.writes.push_back((chip.bus_free + ROUND_TRIP, bytes));
    }

    fn submit_in(&mut self, length: usize) {
        assert!(length > 0 && length.is_multiple_of(self.packet_bytes()), "an IN transfer is not of whole packets");
        self.chip().reads.push_back(length);
    }

    fn wait(&mut self, timeout: Duration) -> Option<Completion> {
        if self.paced {
            std::thread::park_timeout(Duration::from_micros(50));
        }
        self.chip().wait(timeout)
    }

    fn now(&self) -> Duration {
        self.chip().now
    }
}
