//! Bounded formal proofs, by yosys's SAT solver. Each harness is a block with free inputs, the block
//! under proof, and an output `ok` that must hold in every clock from power-up to the bound.
//!
//! A harness follows one item, which the solver picks with `watch`; so what it shows holds for all.
//! Each proof must also fail once a fault is planted, which shows that the bound is deep enough.

mod buffers;
mod receiver;
mod replay;

use std::process::Command;

use rust_hdl_core::prelude::{Block, generate_verilog};

fn holds(verilog: &str, clocks: usize) -> bool {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("top.v"), verilog).unwrap();
    // Without SYNTHESIS defined, a block RAM that is read where it is written gives a wrong word.
    let script = format!(
        "read_verilog -nosynthesis -noautowire top.v; hierarchy -top top; proc; flatten; memory_collect; memory_map; \
         opt -full; wreduce; opt; sat -tempinduct-baseonly -maxsteps {clocks} -set-init-zero -prove ok 1"
    );
    let output = Command::new("yosys").args(["-p", &script]).current_dir(&folder).output();
    let output = output.expect("the proofs need yosys: `sudo apt install yosys`");
    let log = String::from_utf8_lossy(&output.stdout);
    let (proved, refuted) = (log.contains("steps: SUCCESS!"), log.contains("base case: FAIL!"));
    assert!(proved != refuted, "{log}{}", String::from_utf8_lossy(&output.stderr));
    proved
}

/// Proves `ok` for so many clocks, and refutes it under each fault: a piece of Verilog, and its replacement.
fn prove(mut harness: impl Block, clocks: usize, faults: &[(&str, &str)]) {
    harness.connect_all();
    let verilog = generate_verilog(&harness);
    assert!(holds(&verilog, clocks), "the property fails");
    for (right, wrong) in faults {
        assert!(verilog.contains(right), "there is no `{right}` to break in:\n{verilog}");
        assert!(!holds(&verilog.replace(right, wrong), clocks), "`{wrong}` goes unnoticed");
    }
}
