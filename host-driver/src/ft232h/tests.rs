//! The transport against the mock. Nothing here opens a real device.

use std::time::Instant;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::mock::Mock;
use super::*;

const MILLISECOND: Duration = Duration::from_millis(1);

fn open(mock: &Mock) -> Ft232h<Mock> {
    Ft232h::with_pipes(mock.clone(), "1-4").unwrap()
}

/// Opens the mock behind the thread, as a real chip is.
fn open_pumped(mock: &Mock) -> Ft232h {
    let mut paced = mock.clone();
    paced.paced = true;
    Ft232h { stream: Stream::new(Pump::start(paced).unwrap(), "1-4").unwrap() }
}

fn message<T>(result: Result<T>) -> String {
    result.err().expect("the call should fail").to_string()
}

fn noise(seed: u64, length: usize) -> Vec<u8> {
    StdRng::seed_from_u64(seed).random_iter().take(length).collect()
}

/// Sends `bytes` in random pieces, and gathers their echo until it is whole or a call fails.
fn echo(link: &mut impl Transport, seed: u64, bytes: &[u8], back: &mut Vec<u8>) -> Result<()> {
    let (mut random, mut rest, began) = (StdRng::seed_from_u64(seed), bytes, link.now());
    while back.len() < bytes.len() {
        assert!(link.now() - began < Duration::from_secs(60), "seed {seed} hangs");
        if !rest.is_empty() && random.random_bool(0.7) {
            let most = [3, 1100, 40_000][random.random_range(0..3)];
            let piece;
            (piece, rest) = rest.split_at(random.random_range(0..=rest.len().min(most)));
            link.send(piece)?;
        } else {
            back.extend(link.receive(MILLISECOND * random.random_range(0..3))?);
        }
    }
    Ok(())
}

fn eventually(what: &str, done: impl Fn() -> bool) {
    let began = Instant::now();
    while !done() {
        assert!(began.elapsed() < Duration::from_secs(60), "{what}");
        std::thread::sleep(MILLISECOND);
    }
}

#[test]
fn opening_makes_the_requests_in_order() {
    let mock = Mock::new(0);
    assert_eq!(open(&mock).kind(), LinkKind::Ft232h);
    let (requests, times): (Vec<_>, Vec<_>) = mock.chip().requests.iter().copied().unzip();
    let reset = [(0x90, 0, 0), (0, 0, 1), (0x0b, 0x00ff, 1)];
    let start = [(0, 1, 1), (0, 2, 1), (9, 2, 1), (2, 0, 0x0101), (0x0b, 0x40ff, 1)];
    assert_eq!(requests, [&reset[..], &start].concat());
    assert_eq!(times[3] - times[2], 10 * MILLISECOND);
    assert!(mock.chip().reads.len() > 1);
}

#[test]
fn a_wrong_eeprom_is_refused_before_anything_changes() {
    let cases: [(&[u8], _); 5] = [
        (&[0xff, 0xff], "blank"),
        (&[0x10, 0], "another mode"),
        (&[0x04, 1], "another mode"),
        (&[1], "cannot be read"),
        (&[], "cannot be read"),
    ];
    for (word, problem) in cases {
        let mock = Mock::new(0);
        mock.chip().eeprom = word.to_vec();
        let error = message(Ft232h::with_pipes(mock.clone(), "1-4"));
        assert!(error.contains(problem) && error.contains("245 FIFO") && error.contains("ftdi_eeprom"), "{error}");
        assert_eq!(mock.chip().requests.len(), 1);
    }
}

#[test]
fn a_strange_packet_size_is_refused() {
    for size in [0, 2, 1024] {
        let mock = Mock::new(0);
        mock.chip().packet_bytes = size;
        assert!(message(Ft232h::with_pipes(mock, "1-4")).contains("is not an FT232H"));
    }
}

#[test]
fn every_packet_loses_its_status_bytes() {
    for size in [64, 512] {
        let mock = Mock::new(0);
        mock.chip().packet_bytes = size;
        let (status, full) = (vec![0x32, 0x60], noise(1, size - 2));
        let packet = [&status[..], &full].concat();
        let short = [&packet[..], &packet, &status, &[0x32]].concat();
        mock.chip().script =
            [vec![], vec![0x32], status.clone(), short, [&packet[..], &status].concat(), packet].into();
        let mut link = open(&mock);
        for payload in [[&full[..], &full, &[0x32]].concat(), full.clone(), full] {
            assert_eq!(link.receive(Duration::MAX).unwrap(), payload);
        }
        assert!(link.now() < 12 * MILLISECOND, "receive waited although it had bytes");
    }
}

#[test]
fn status_bytes_alone_do_not_end_a_wait() {
    let mut link = open(&Mock::new(0));
    for timeout in [0, 1, 7, 5000].map(Duration::from_millis) {
        let began = link.now();
        assert_eq!(link.receive(timeout).unwrap(), []);
        assert_eq!(link.now() - began, timeout);
    }
}

#[test]
fn random_traffic_comes_back_whole() {
    for seed in 0..100 {
        let (mock, bytes, mut back) = (Mock::new(seed), noise(seed, 100_000), Vec::new());
        mock.chip().echo = true;
        mock.chip().packet_bytes = [512, 64][seed as usize % 2];
        echo(&mut open(&mock), seed, &bytes, &mut back).unwrap();
        assert!(back == bytes, "seed {seed}");
    }
}

#[test]
fn a_window_of_sends_is_submitted_without_waiting() {
    let mock = Mock::new(0);
    let mut link = open(&mock);
    let began = link.now();
    (0..60).for_each(|_| link.send(&[7; 1036]).unwrap());
    assert_eq!(link.now(), began);
    assert_eq!(mock.chip().write_lengths.iter().sum::<usize>(), 60 * 1036);
    drop(link);
    assert_eq!(mock.chip().taken.len(), 60 * 1036, "dropping the link cut its bytes off");
}

#[test]
fn a_window_of_60_kb_reaches_the_rate_with_round_trips_of_1_ms() {
    let mock = Mock::new(0);
    mock.chip().echo = true;
    let mut link = open(&mock);
    let (began, mut sent, mut acknowledged) = (link.now(), 0, 0);
    while acknowledged < 4_000_000 {
        if sent + 1036 - acknowledged <= 60 << 10 {
            link.send(&[7; 1036]).unwrap();
            sent += 1036;
        } else {
            acknowledged += link.receive(2 * MILLISECOND).unwrap().len();
        }
    }
    let rate = acknowledged as f64 / (link.now() - began).as_secs_f64();
    assert!(rate >= LinkKind::FT232H_RATE, "{rate}");
}

#[test]
fn a_fault_at_any_moment_is_an_error_that_stays() {
    for seed in 0..1000 {
        let (mock, bytes, mut back) = (Mock::new(seed), noise(seed, 10_000), Vec::new());
        let (fault, cause) =
            [(UsbFault::Unplugged, "unplugged"), (UsbFault::Stalled, "stalled")][seed as usize % 2].clone();
        mock.chip().echo = true;
        mock.chip().fault = Some((StdRng::seed_from_u64(seed).random_range(0..80), fault));
        let error = match Ft232h::with_pipes(mock, "1-4") {
            Err(error) => error.to_string(),
            Ok(mut link) => {
                echo(&mut link, seed, &bytes, &mut back).ok();
                let error = loop {
                    match link.receive(Duration::MAX) {
                        Ok(more) => back.extend(more),
                        Err(error) => break error.to_string(),
                    }
                };
                assert_eq!(message(link.send(&[1])), error);
                error
            }
        };
        assert!(error.contains(cause) && error.contains("1-4"), "seed {seed}: {error}");
        assert!(bytes.starts_with(&back), "seed {seed}");
    }
}

#[test]
fn a_board_that_takes_nothing_is_an_error_after_two_seconds() {
    let calls: [fn(Ft232h<Mock>) -> Option<String>; 4] = [
        |mut link| Some(message(link.send(&vec![0; 1 << 20]))),
        |mut link| Some(message(link.receive(Duration::MAX))),
        |mut link| (0..2000).find_map(|_| link.receive(2 * MILLISECOND).err()).map(|error| error.to_string()),
        |_dropped| None,
    ];
    for call in calls {
        let mock = Mock::new(0);
        mock.chip().deaf = true;
        let mut link = open(&mock);
        let began = link.now();
        link.send(&[1]).unwrap();
        assert!(call(link).is_none_or(|error| error.contains("hal6 flash") && error.contains("wires")));
        assert!((2000..2100).contains(&(mock.now() - began).as_millis()));
    }
}

#[test]
fn neither_a_slow_board_nor_a_program_s_pause_is_an_error() {
    let mock = Mock::new(0);
    let mut link = open(&mock);
    for _ in 0..3 {
        mock.chip().deaf = true;
        link.send(&[1]).unwrap();
        mock.chip().now += Duration::from_secs(10);
        link.receive(1500 * MILLISECOND).unwrap();
        mock.chip().deaf = false;
        link.receive(MILLISECOND).unwrap();
    }
    assert_eq!(mock.chip().taken, [1; 3]);
}

#[test]
fn bytes_that_nobody_receives_wait_in_the_board() {
    let (mock, bytes) = (Mock::new(0), vec![7; 8 << 20]);
    mock.chip().echo = true;
    let mut link = open(&mock);
    link.send(&bytes).unwrap();
    let mut count = link.receive(Duration::ZERO).unwrap().len();
    assert!(count < 6 << 20, "{count}");
    while count < bytes.len() {
        let more = link.receive(100 * MILLISECOND).unwrap().len();
        assert!(more > 0);
        count += more;
    }
    assert_eq!(count, bytes.len());
}

#[test]
fn the_thread_joins_writes_and_sends_the_last_without_another_call() {
    let (mock, bytes) = (Mock::new(0), noise(0, 60 * 1036));
    mock.chip().deaf = true;
    let mut link = open_pumped(&mock);
    for (index, piece) in bytes.chunks(1036).enumerate() {
        link.send(piece).unwrap();
        eventually("a write was held back", || mock.chip().writes.len() > index.min(7));
    }
    assert_eq!(mock.chip().writes.len(), 8);
    mock.chip().deaf = false;
    eventually("the last bytes were held back", || mock.chip().taken.len() == bytes.len());
    assert!(mock.chip().taken == bytes);
    let lengths = mock.chip().write_lengths.clone();
    assert!(lengths.len() < 30 && lengths[2..8].iter().all(|length| length % 512 == 0), "{lengths:?}");
}

#[test]
fn the_thread_keeps_order_reports_a_fault_and_closes_the_device() {
    for seed in 0..10 {
        let (mock, bytes, mut back) = (Mock::new(seed), noise(seed, 100_000), Vec::new());
        mock.chip().echo = true;
        let mut link = open_pumped(&mock);
        // The link may move to another thread.
        std::thread::scope(|scope| scope.spawn(|| echo(&mut link, seed, &bytes, &mut back)).join()).unwrap().unwrap();
        assert!(back == bytes, "seed {seed}");
        if seed % 2 == 0 {
            mock.chip().fault = Some((seed as usize, UsbFault::Unplugged));
            assert!(message(link.receive(Duration::from_secs(60))).contains("unplugged"));
        }
        drop(link);
        assert!(mock.is_closed());
    }
}

#[test]
fn a_chip_is_chosen_by_serial_number_or_location() {
    let boards = [
        Ft232hBoard::new(None, Some(" "), "001", &[4, 2]),
        Ft232hBoard::new(Some("Link"), Some("A"), "002", &[1]),
        Ft232hBoard::new(Some("Link"), Some("A"), "002", &[2]),
    ];
    let choose = |count, id| discovery::choose(boards.iter().cloned().zip(0..count).collect(), id).map(|(_, n)| n);
    assert_eq!(choose(1, None).unwrap(), 0);
    assert_eq!(choose(2, Some("A")).unwrap(), 1);
    assert_eq!(choose(3, Some("2-2")).unwrap(), 2);
    assert!(message(choose(0, None)).contains("plug the breakout in"));
    assert_eq!(
        message(choose(2, None)),
        "found FT232H at 1-4.2 and Link (A) at 2-1: choose one by its location with --port"
    );
    assert!(message(choose(3, Some("A"))).starts_with("found Link (A) at 2-1 and Link (A) at 2-2:"));
    assert_eq!(
        message(choose(1, Some("B"))),
        "no FT232H has the serial number or location \"B\": found FT232H at 1-4.2"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_failure_to_open_says_what_to_do() {
    let advice = |kind| device::cannot_open("1-4", kind, "refused").to_string();
    assert!(advice(nusb::ErrorKind::PermissionDenied).contains("udev rule"));
    assert!(advice(nusb::ErrorKind::Busy).contains("other program"));
}

#[test]
fn the_udev_rule_covers_the_chip() {
    let (vendor, product) = discovery::USB_ID;
    let ids = format!(r#"ATTRS{{idVendor}}=="{vendor:04x}", ATTRS{{idProduct}}=="{product:04x}""#);
    assert!(include_str!("../../70-hal6.rules").contains(&ids));
}
