//! The ways to run a design.

use std::time::Duration;

use hal6_api::{Device, Presentation, Target};
use hal6_driver::{Gpu, Link, Transport};
use hal6_protocol::command::Task;
use hal6_sim::{Backend, Board, Simulator};
use hal6_verify::random;

use crate::rig::{CLOCK_HZ, rig, simulator};
use crate::transcript::Transcript;
use crate::workload::Workload;

/// A little of everything, up to the rig's fault.
fn record(backend: &Backend) -> (Vec<(u64, Vec<u8>)>, String) {
    let mut transcript = Transcript::of(simulator(backend));
    let mut link = Link::connect(&mut transcript).unwrap();
    Workload::new().round(&mut link, 60).unwrap();
    link.read_counters().unwrap();
    link.run(Task::Flip).unwrap();
    let fault = link.finish().unwrap_err().to_string();
    (transcript.received, fault)
}

#[test]
fn both_simulators_give_the_same_bytes_in_the_same_clocks() {
    let verilated = record(&Backend::Verilator);
    assert!(verilated.1.ends_with("the rig raised 7"), "{}", verilated.1);
    assert_eq!(record(&Backend::Native), verilated);
}

#[test]
fn a_waveform_holds_the_clocks_that_were_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a wave.vcd");
    assert_eq!(record(&Backend::Waveform { path: path.clone(), clocks: 10..20 }), record(&Backend::Verilator));
    let waveform = std::fs::read_to_string(path).unwrap();
    let steps: Vec<u32> = waveform.lines().filter_map(|line| line.strip_prefix('#')?.parse().ok()).collect();
    assert_eq!(steps, Vec::from_iter(20..40));
    assert!(waveform.contains("interpreter"));
}

#[test]
fn a_verilog_file_runs_in_place_of_the_design() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("top.v");
    let start = || Simulator::of(rig(), CLOCK_HZ, &Backend::Verilog(path.clone()));
    assert!(start().err().unwrap().is_bad_input());

    std::fs::write(&path, "module top(;").unwrap();
    let error = start().err().unwrap();
    assert!(error.is_bad_input() && error.to_string().contains("top.v:1:"), "{error}");

    std::fs::write(&path, include_str!("inverter.v")).unwrap();
    let mut inverter = start().unwrap();
    inverter.send(&[0x0f, 0x55]).unwrap();
    assert_eq!(inverter.receive(Duration::ZERO).unwrap(), [0xf0, 0xaa]);
}

#[test]
fn a_design_that_stops_itself_gives_an_error_with_what_it_printed() {
    let backend = Backend::Verilog(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/link/stopper.v").into());
    let errors = |byte: u8| {
        let mut stopper = Simulator::of(rig(), CLOCK_HZ, &backend).unwrap();
        stopper.send(&[0, 0, byte, 0]).unwrap();
        [(); 2].map(|()| stopper.receive(Duration::ZERO).unwrap_err()).map(|error| {
            assert!(!error.is_bad_input(), "{error}");
            error.to_string()
        })
    };
    for error in errors(1) {
        assert!(
            error.contains("the simulation stopped at clock 3: FIFO overflow in ") && error.ends_with("top"),
            "{error}"
        );
    }
    for (byte, message) in [(2, "an assertion has failed"), (3, "$stop"), (4, "$finish"), (5, "did not converge")] {
        let [error, _] = errors(byte);
        assert!(error.contains(message) && !error.contains("signal"), "{error}");
    }
}

#[test]
fn stopping_the_clocks_of_idle_units_changes_no_byte_and_no_clock() {
    let folder = tempfile::tempdir().unwrap();
    let ungated = folder.path().join("top.v");
    std::fs::write(&ungated, Simulator::verilog(Board::Ulx3s).unwrap()).unwrap();
    let [gated, ungated] = [Backend::Verilator, Backend::Verilog(ungated)].map(|backend| {
        let mut transcript = Transcript::of(Simulator::new(Board::Ulx3s, &backend).unwrap());
        let mut gpu = Gpu::connect(&mut transcript).unwrap();
        for seed in 0..6 {
            random::scene(seed).play(&mut gpu).unwrap();
            gpu.read_color().unwrap();
            // This frame ends while the texture cache is still being emptied.
            gpu.set_target(Target::new(1, 1)).unwrap();
            gpu.read_depth().unwrap();
        }
        gpu.set_presentation(Presentation::default().with_vsync(false).with_overlap(true)).unwrap();
        (0..2).for_each(|seed| random::frames(seed).play(&mut gpu).unwrap());
        gpu.read_color().unwrap();
        drop(gpu);
        transcript.received
    });
    assert!(gated.len() > 12 && gated == ungated);
}
