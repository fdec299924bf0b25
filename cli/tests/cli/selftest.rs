//! `hal6 selftest`, on sound boards and with planted faults.

use crate::support::*;

#[test]
fn both_boards_pass_every_layer() {
    let folder = Folder::new();
    for (board, layers) in [("ulx3s", 13), ("cu", 11)] {
        let printed = folder.run(&format!("selftest --board {board}")).out;
        assert_eq!(printed.lines().filter(|line| line.starts_with("pass ")).count(), layers, "{printed}");
        let report = folder.read("hal6-selftest.txt");
        for part in [env!("CARGO_PKG_VERSION"), "Testing a simulated", "pass  sampler", "Result: the self-test passed"]
        {
            assert_contains(&report, part);
        }
    }
}

#[test]
fn each_planted_fault_is_named_by_its_own_layer() {
    let folder = Folder::new();
    for (options, layer, cause) in [
        ("--plant stuck-low=11", "memory", "data pin DQ11 (ball C20) is stuck low"),
        ("--plant joined=3,4", "memory", "address pins A3 (ball L19) and A4 (ball K20) are joined"),
        ("--plant no-phase", "SDRAM phase", "no working phase"),
        ("--plant baud --board cu", "identity", "opened at 1000000, and the bitstream is built for 12000000"),
        ("--plant noise", "link", "the link is noisy"),
        ("--plant noise --board cu", "link", "the link is noisy"),
        ("--plant other-board", "identity", "it is the cu's, not the ulx3s's"),
        ("--plant sampler --board cu", "sampler", "a fault in the sampler"),
    ] {
        expect(1, &mut folder.command(&format!("selftest --report out.txt {options}")));
        let report = folder.read("out.txt");
        let ending = Vec::from_iter(report.lines().skip_while(|line| !line.starts_with("FAIL")));
        assert!(ending[0].starts_with(&format!("FAIL  {layer}")) && ending[0].contains(cause), "{options}:\n{report}");
        assert!(ending[1].contains("what to try:") && ending[2].is_empty(), "{options}:\n{report}");
    }
}

#[test]
fn a_port_that_is_not_there_is_in_the_report() {
    let folder = Folder::new();
    expect(1, &mut folder.command("selftest --port lost"));
    assert_contains(&folder.read("hal6-selftest.txt"), "FAIL  identity      cannot open lost");
}

#[test]
fn options_that_make_no_sense_are_refused_and_nothing_is_written() {
    let folder = Folder::new();
    for (arguments, message) in [
        ("selftest --device golden", "no hardware to test"),
        ("selftest --port lost --plant noise", "--plant goes with --device sim"),
        ("selftest --plant stuck-low=16", "from 0 to 15"),
        ("selftest --plant window=48", "from 0 to 47"),
        ("selftest --board cu --plant no-phase", "has no SDRAM"),
        ("selftest --link ft232h --plant baud", "has no baud rate"),
        ("synth --clock 82", "a multiple of 5"),
        ("synth --board cu --clock 30", "give --baud one of [6000000"),
        ("render scene.json -o out.png --device golden --baud 500000", "--baud goes with"),
    ] {
        assert_contains(&expect(2, &mut folder.command(arguments)).error, message);
    }
    assert_eq!(folder.list("."), ["scene.json"]);
}
