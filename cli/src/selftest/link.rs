//! The second layer: the link loses nothing, and how fast it is.

use hal6_driver::{Link, LinkKind, Traffic, Transport};

use super::diagnosis::{Diagnosis, Outcome};

/// The bytes that go each way. That is a tenth of a second on the ULX3S's UART.
const BYTES: usize = 32 * 1024;

/// The same for an FT232H, enough that the first round trip is a small part of the time.
const FT232H_BYTES: usize = 256 * 1024;

pub fn check<T: Transport>(link: &mut Link<T>) -> Outcome {
    let kind = link.transport().kind();
    let (bytes, limit) = match kind {
        LinkKind::Ft232h => (FT232H_BYTES, LinkKind::FT232H_RATE),
        _ => (BYTES, link.info().baud.value() as f64 / 10.0),
    };
    let mut rate = |transfer: fn(&mut Link<T>, usize) -> hal6_api::Result<()>| -> Outcome<f64> {
        let start = link.transport().now();
        let transferred = transfer(link, bytes);
        check_retries(link.traffic(), kind)?;
        transferred?;
        Ok(bytes as f64 / (link.transport().now() - start).as_secs_f64())
    };
    let (down, up) = (rate(Link::send_filler)?, rate(Link::receive_filler)?);
    let [down_mb, up_mb, limit_mb] = [down, up, limit].map(|rate| rate / 1e6);
    let mut found = format!(
        "no error in {} KB each way; {down_mb:.2} MB/s to the board and {up_mb:.2} back, of {limit_mb:.2} at most",
        bytes / 1024
    );
    if down.min(up) < limit / 3.0 {
        found += ". That is slow: see `hal6 devices --udev-rule`, and try without a USB hub";
    }
    Ok(found)
}

/// A good link never needs a retransmission.
pub fn check_retries(traffic: Traffic, kind: LinkKind) -> Outcome<()> {
    if traffic.retries == 0 {
        return Ok(());
    }
    let (retries, bytes) = (traffic.retries, traffic.bytes_to_board + traffic.bytes_from_board);
    Err(Diagnosis::new(
        format!("the link is noisy: {retries} retransmissions of damaged packets in {bytes} bytes"),
        match kind {
            LinkKind::Ft232h => "shorten the FT232H's wires, and join more of its ground pins to the board's",
            _ => "use a shorter USB cable and no hub, or build for a lower rate with `hal6 synth --baud`",
        },
    ))
}
