//! The amendments for Icarus, on a design that would never get past time 0 without them.

use std::fs;
use std::process::Command;

use hal6_blocks::prelude::*;
use tempfile::TempDir;

use crate::flow::for_icarus;
use crate::flow::verilog::generate;

#[derive(LogicBlock, Default)]
struct Inner {
    i: Signal<In, U<4>>,
    o: Signal<Out, U<4>>,
}

impl Logic for Inner {
    #[hdl_gen]
    fn update(&mut self) {
        self.o.next = 0.into();
        if self.i.val() == 3 {
            self.o.next = 9.into();
        }
    }
}

/// It has no input, and it and `Inner` each wake the other with a glitch.
#[derive(LogicBlock, Default)]
struct Outer {
    o: Signal<Out, U<4>>,
    inner: Inner,
}

impl Logic for Outer {
    #[hdl_gen]
    fn update(&mut self) {
        self.inner.i.next = 0.into();
        self.inner.i.next = 3.into();
        self.o.next = self.inner.o.val();
    }
}

#[test]
fn constant_blocks_start_and_glitches_settle() {
    let folder = TempDir::new().unwrap();
    let bench = "\nmodule bench; outer outer(); initial #1 $write(\"%h\", outer.o); endmodule\n";
    fs::write(folder.path().join("bench.v"), for_icarus(&generate("outer", || Box::new(Outer::default()))) + bench)
        .unwrap();
    let script = "iverilog -o bench bench.v && timeout -s KILL 20 vvp -n bench";
    let output = Command::new("sh").args(["-c", script]).current_dir(&folder).output().unwrap();
    assert_eq!(output.stdout, b"9", "{output:?}");
}
