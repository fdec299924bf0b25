//! The overflow check as Verilog, under Icarus. Its Rust form has tests beside it.

use std::process::Command;

use hal6_blocks::prelude::*;

/// What the simulation prints when the FIFO is offered `word` in every clock, and nothing is taken.
fn flood<const MARGIN: usize>(word: &str) -> String {
    let mut fifo = Fifo::<U<8>, 3, MARGIN>::default();
    fifo.connect_all();
    let bench = format!(
        "module bench;
            reg clock = 0;
            reg [7:0] count = 0;
            top fifo(.clock(clock), .i$data({word}), .i$valid(1'b1), .o$ready(1'b0));
            always #1 clock = !clock;
            always @(posedge clock) count <= count + 1;
            initial #40 begin $display(\"ran to the end\"); $finish; end
        endmodule"
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bench.v"), rust_hdl_core::prelude::generate_verilog(&fifo) + &bench).unwrap();
    let run = |tool, arguments: [&str; 2]| {
        let output =
            Command::new(tool).args(arguments).current_dir(&folder).output().expect("this test needs iverilog");
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    };
    run("iverilog", ["-obench", "bench.v"]) + &run("vvp", ["-n", "bench"])
}

#[test]
fn an_overflow_stops_the_simulation_and_names_the_fifo() {
    for log in [flood::<0>("count"), flood::<NO_BACKPRESSURE>("8'd7")] {
        assert!(log.contains("FIFO overflow in bench.fifo.input_check") && !log.contains("ran to the end"), "{log}");
    }
}

#[test]
fn a_sender_may_hold_a_refused_word() {
    let log = flood::<0>("8'd7");
    assert!(log.contains("ran to the end"), "{log}");
}
