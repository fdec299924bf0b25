//! A real chip's endpoints, through nusb.

use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use hal6_api::{Error, Result};
use nusb::transfer::{Buffer, Bulk, ControlIn, ControlOut, ControlType, In, Out, Recipient, TransferError};
use nusb::{DeviceInfo, Endpoint, ErrorKind, Interface, MaybeFuture};

use super::pipes::{BulkPipes, Completion, ControlPipe, UsbFault};

const TO_HOST: u8 = 0x81;
const TO_BOARD: u8 = 0x02;

const CONTROL_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Device {
    interface: Interface,
    to_host: Endpoint<Bulk, In>,
    to_board: Endpoint<Bulk, Out>,
    opened: Instant,
}

impl Device {
    /// On Linux this takes the chip from the kernel's ftdi_sio driver, which gets it back afterwards.
    pub fn open(info: &DeviceInfo, location: &str) -> Result<Self> {
        let failed = |error: nusb::Error| cannot_open(location, error.kind(), error);
        let interface = info.open().wait().map_err(failed)?.detach_and_claim_interface(0).wait().map_err(failed)?;
        let mut to_host = interface.endpoint(TO_HOST).map_err(failed)?;
        let mut to_board = interface.endpoint(TO_BOARD).map_err(failed)?;
        // An earlier program may have left an endpoint stalled.
        to_host.clear_halt().wait().map_err(failed)?;
        to_board.clear_halt().wait().map_err(failed)?;
        Ok(Self { interface, to_host, to_board, opened: Instant::now() })
    }

    /// Takes a completion from either endpoint, or has the next one unpark this thread.
    fn poll(&mut self) -> Option<Completion> {
        let waker = Waker::from(Arc::new(Unpark(thread::current())));
        let mut context = Context::from_waker(&waker);
        if self.to_board.pending() > 0
            && let Poll::Ready(done) = self.to_board.poll_next_complete(&mut context)
        {
            return Some(match done.status {
                Ok(()) if done.actual_len == done.buffer.len() => Completion::Sent(done.actual_len),
                Ok(()) => Completion::Failed(UsbFault::Other("a transfer to it ended early".into())),
                Err(error) => Completion::Failed(fault(error)),
            });
        }
        if self.to_host.pending() > 0
            && let Poll::Ready(done) = self.to_host.poll_next_complete(&mut context)
        {
            return Some(match done.status {
                Ok(()) => Completion::Received(done.buffer.to_vec()),
                Err(error) => Completion::Failed(fault(error)),
            });
        }
        None
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

fn fault(error: TransferError) -> UsbFault {
    match error {
        TransferError::Disconnected => UsbFault::Unplugged,
        TransferError::Stall => UsbFault::Stalled,
        TransferError::Cancelled => UsbFault::Other("it did not answer".into()),
        other => UsbFault::Other(other.to_string()),
    }
}

pub fn cannot_open(location: &str, kind: ErrorKind, cause: impl std::fmt::Display) -> Error {
    let advice = match kind {
        ErrorKind::Busy => "close the other program that is using it",
        ErrorKind::Disconnected => "check its cable, then run again",
        _ if cfg!(windows) => "close any other program that uses it, and give it the WinUSB driver with Zadig",
        ErrorKind::PermissionDenied if cfg!(target_os = "linux") => {
            "install the udev rule that `hal6 devices --udev-rule` prints, and plug it in again"
        }
        _ => "close any other program that uses it, and plug it in again",
    };
    Error::device(format!("cannot open the FT232H at {location} ({cause}): {advice}"))
}

impl ControlPipe for Device {
    fn control_out(&mut self, request: u8, value: u16, index: u16) -> Result<(), UsbFault> {
        let (control_type, recipient) = (ControlType::Vendor, Recipient::Device);
        let control = ControlOut { control_type, recipient, request, value, index, data: &[] };
        self.interface.control_out(control, CONTROL_TIMEOUT).wait().map_err(fault)
    }

    fn control_in(&mut self, request: u8, value: u16, index: u16, length: u16) -> Result<Vec<u8>, UsbFault> {
        let (control_type, recipient) = (ControlType::Vendor, Recipient::Device);
        let control = ControlIn { control_type, recipient, request, value, index, length };
        self.interface.control_in(control, CONTROL_TIMEOUT).wait().map_err(fault)
    }

    fn pause(&mut self, time: Duration) {
        thread::sleep(time);
    }
}

impl BulkPipes for Device {
    fn packet_bytes(&self) -> usize {
        self.to_host.max_packet_size()
    }

    fn submit_out(&mut self, bytes: Vec<u8>) {
        self.to_board.submit(bytes.into());
    }

    fn submit_in(&mut self, length: usize) {
        self.to_host.submit(Buffer::new(length));
    }

    fn wait(&mut self, timeout: Duration) -> Option<Completion> {
        self.poll().or_else(|| {
            thread::park_timeout(timeout);
            self.poll()
        })
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }
}
