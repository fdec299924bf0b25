//! The commands that need the FPGA tools or a board, where there are none.

use crate::support::*;

#[test]
fn verilog_has_the_board_and_the_core_alone() {
    let folder = Folder::new();
    assert_contains(&folder.run("verilog --board ULX3S -o out").out, "out/hal6_core.v");
    assert_eq!(folder.list("out"), ["hal6.lpf", "hal6.v", "hal6_core.v", "hal6_sim.v"]);
    assert_contains(&folder.read("out/hal6.v"), "module hal6(");
    assert_contains(&folder.read("out/hal6_core.v"), "module hal6_core(");
}

#[test]
fn a_missing_tool_is_named_with_how_to_install_it() {
    let folder = Folder::new();
    folder.write("hal6.bit", "");
    for (arguments, tool) in [
        ("synth", "yosys"),
        ("flash hal6.bit", "openFPGALoader"),
        ("render scene.json -o out.png --simulator verilator", "verilator"),
    ] {
        // In a new cache there is no simulator that was built before.
        let printed = expect(1, folder.command(arguments).env("PATH", "").env("XDG_CACHE_HOME", folder.path("cache")));
        assert_contains(&printed.error, tool);
        assert_contains(&printed.error, " install ");
    }
}

#[test]
fn a_port_that_is_not_there_is_a_failed_run() {
    let folder = Folder::new();
    let printed = expect(1, &mut folder.command("render scene.json -o out.png --port lost"));
    assert_contains(&printed.error, "cannot open lost as a serial port");
    assert_eq!(folder.list("."), ["scene.json"]);
}

#[test]
fn devices_lists_boards_or_says_that_there_is_none() {
    let folder = Folder::new();
    let printed = folder.run("devices");
    assert_eq!(printed.out.is_empty(), printed.error.starts_with("No board is on USB"));
    assert_contains(&folder.run("devices --udev-rule").out, "ULX3S");
}

#[test]
fn each_core_passes_lint_for_latches_and_undriven_signals() {
    let folder = Folder::new();
    for board in ["ulx3s", "cu"] {
        folder.run(&format!("verilog --board {board} -o ."));
        let mut lint = std::process::Command::new("verilator");
        lint.args("--lint-only -Wno-lint -Wno-style -Wno-UNOPTFLAT -fno-dfg --top-module hal6_core".split(' '));
        lint.args(["LATCH", "UNDRIVEN", "MULTIDRIVEN", "IMPLICIT"].map(|warning| format!("-Wwarn-{warning}")));
        let output = lint.arg(folder.path("hal6_core.v")).output().unwrap();
        assert!(output.status.success(), "{board}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[cfg(unix)]
#[test]
fn flash_ends_by_identifying_the_board() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("hal6.bit", "bits");
    folder.write("openFPGALoader", "#!/bin/sh\n");
    std::fs::set_permissions(folder.path("openFPGALoader"), PermissionsExt::from_mode(0o755)).unwrap();
    let (_server, port) = Running::with_first_line(&mut folder.command("serve"));
    let flash =
        |port: &str| expect(0, folder.command(&format!("flash hal6.bit --port {port}")).env("PATH", folder.path("")));
    assert_contains(&flash(&port).out, "The board answers: the wide profile with 32 MB, at 100 MHz");
    assert_contains(&flash("lost").error, "the board could not be identified: cannot open lost");
}
