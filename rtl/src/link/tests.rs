//! The front end behind a slow wire and a slow memory. `hal6-sim` tests it with the driver.

use hal6_blocks::bench::{Bench, Memory, Sink, Source};
use hal6_blocks::prelude::*;
use hal6_protocol::VERSION;
use hal6_protocol::command::{Header, Opcode};
use hal6_protocol::packet::{BoardInfo, Decoder, Kind, Packet, Status, from_words};

use super::FrontEnd;

fn command(opcode: Opcode, count: usize, address: u32) -> Vec<u32> {
    vec![Header { opcode, first: 0.into(), count: count.into() }.word(), address]
}

/// The packets that the front end sends in answer to these.
fn converse(packets: &[Packet], memory: &mut Memory) -> Vec<Packet> {
    let mut bench = Bench::new(FrontEnd::new(BoardInfo::wide(100, 3)), |front| &mut front.clock);
    let mut source = Source::new(packets.iter().flat_map(Packet::encode).map(|byte| U::new(byte.into())), 0.6);
    let (mut sink, mut quiet) = (Sink::new(0.4), 0);
    while quiet < 8 {
        source.drive(&mut bench.rx);
        sink.drive(&mut bench.tx);
        memory.drive_reader(&mut bench.reads);
        memory.drive_writer(&mut bench.writes);
        bench.settle();
        source.observe(&bench.rx);
        sink.observe(&bench.tx);
        memory.observe_reader(&bench.reads);
        memory.observe_writer(&bench.writes);
        bench.tick();
        quiet = if bench.busy.val() || !source.items.is_empty() { 0 } else { quiet + 1 };
        assert!(bench.clocks() < 5000);
    }
    let mut decoder = Decoder::default();
    sink.items.iter().filter_map(|byte| decoder.push(byte.value() as u8)).collect()
}

#[test]
fn no_status_overtakes_a_reply() {
    let words: Vec<u32> = (0..33).map(|index| 0x7e7d_007e + (index << 8)).collect();
    let counts = [1, 0, 1, 17, 2, 1, 33];
    let mut body = [command(Opcode::WriteMemory, words.len(), 3), words.clone()].concat();
    body.extend(counts.iter().flat_map(|&count| command(Opcode::ReadMemory, count, 3)));
    let end = 4 * body.len();
    let commands = Packet { kind: Kind::Commands, number: 0, body };
    let ask = |kind, number| Packet { kind, number, body: Vec::new() };
    let mut packets = vec![ask(Kind::Hello, 1), commands.clone(), commands];
    packets.extend((2..60).map(|mark| ask(Kind::Poll, mark)));

    let mut memory = Memory::new(vec![0; 40]);
    let answers = converse(&packets, &mut memory);
    assert_eq!(memory.words, [&[0; 3], &words[..], &[0; 4]].concat());
    assert_eq!((answers[0].kind, answers[0].number, answers[0].body[0]), (Kind::Identity, 1, VERSION));
    assert_eq!(from_words(&answers[0].body[1..]), Some(BoardInfo::wide(100, 3)));

    let mut due = (148u16..).step_by(8).zip(counts).filter(|&(_, count)| count > 0).peekable();
    let mut last = (0, Status::default());
    for Packet { kind, number, body } in &answers[1..] {
        if *kind == Kind::Reply {
            let (position, count) = due.next().expect("the repeated packet must not run");
            assert_eq!((*number, &body[..]), (position, &words[..count]));
        } else {
            last = (*number, from_words(body).unwrap());
            assert!(due.peek().is_none_or(|&(position, _)| last.1.done < u32::from(position)));
        }
    }
    assert_eq!((due.next(), last.0, last.1.done.index(), last.1.received.index()), (None, 59, end, end));
}
