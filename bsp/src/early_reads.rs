//! A test of all the hardware for reads that mean one thing in rust-hdl's simulator and another in Verilog.
//!
//! Verilog reads a signal as the statements so far have left it. The simulator reads a sub-block's
//! input, such as `x.d`, as it finally settles, and so it reads any signal that has not been assigned
//! yet. The two agree only if no assignment follows such a read.

use std::collections::{BTreeSet, HashSet};

use hal6_blocks::prelude::*;
use rust_hdl_core::ast::{VerilogExpression, VerilogLoop};
use rust_hdl_core::probe::Probe;
use rust_hdl_core::verilog_visitor::VerilogVisitor;

use crate::{cu, sdram, ulx3s};

/// Goes through one block's statements in order, taking every branch.
#[derive(Default)]
struct Statements {
    sub_blocks: HashSet<String>,
    assigning: bool,
    assigned: HashSet<String>,
    /// Read as they finally settle; and of those, the ones that are assigned afterwards.
    settled: HashSet<String>,
    found: BTreeSet<String>,
}

/// The field that a name such as `lanes[lane]$d` or `lanes$0` starts with.
fn field(name: &str) -> &str {
    name.split(['$', '[']).next().unwrap_or(name)
}

impl Statements {
    fn assign(&mut self, target: &VerilogExpression) {
        self.assigning = true;
        self.visit_expression(target);
        self.assigning = false;
    }
}

impl VerilogVisitor for Statements {
    fn visit_signal(&mut self, name: &str) {
        // The members of an array count as one.
        let parts = name.trim_end_matches("$next").split(['[', ']']);
        let name = String::from_iter(parts.step_by(2));
        if self.assigning {
            self.found.extend(self.settled.get(&name).cloned());
            self.assigned.insert(name);
        } else if self.sub_blocks.contains(field(&name)) || !self.assigned.contains(&name) {
            self.settled.insert(name);
        }
    }

    fn visit_assignment(&mut self, target: &VerilogExpression, value: &VerilogExpression) {
        self.visit_expression(value);
        self.assign(target);
    }

    fn visit_slice_assignment(
        &mut self,
        target: &VerilogExpression,
        _width: &usize,
        offset: &VerilogExpression,
        value: &VerilogExpression,
    ) {
        self.visit_expression(offset);
        self.visit_assignment(target, value);
    }

    /// A second iteration follows the reads of the first.
    fn visit_loop(&mut self, repeated: &VerilogLoop) {
        (0..2).for_each(|_| self.visit_block(&repeated.block));
    }
}

#[derive(Default)]
struct Blocks {
    /// The block being visited, and those around it.
    open: Vec<(String, Statements)>,
    found: Vec<String>,
}

impl Probe for Blocks {
    fn visit_start_scope(&mut self, name: &str, _: &dyn Block) {
        if let Some((_, outer)) = self.open.last_mut() {
            outer.sub_blocks.insert(field(name).into());
        }
        self.open.push((name.into(), Statements::default()));
    }

    fn visit_end_scope(&mut self, _: &str, block: &dyn Block) {
        let path = String::from_iter(self.open.iter().map(|(name, _)| format!("{name}$")));
        if let (Some((_, mut statements)), Verilog::Combinatorial(code)) = (self.open.pop(), block.hdl()) {
            statements.visit_block(&code);
            self.found.extend(statements.found.iter().map(|signal| format!("{path}{signal}")));
        }
    }
}

/// The signals, in a block and all within it, that are assigned after such a read.
fn signals(block: &dyn Block) -> Vec<String> {
    let mut blocks = Blocks::default();
    block.accept("top", &mut blocks);
    blocks.found
}

#[derive(LogicBlock, Default)]
struct Hasty {
    clock: Signal<In, Clock>,
    o: Tx<U<4>>,
    twice: DFF<U<4>>,
    once: DFF<U<4>>,
    sum: Signal<Local, U<4>>,
}

impl Logic for Hasty {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, twice, once);
        self.twice.d.next = (self.twice.d.val() + 1).into();
        self.once.d.next = bits::<4>(self.o.valid.val()).into();
        self.sum.next = self.once.d.val();
        self.sum.next = (self.sum.val() + 1).into();
        self.o.data.next = self.sum.val();
        self.o.valid.next = self.o.ready.val();
    }
}

#[test]
fn only_reads_that_come_too_early_are_found() {
    assert_eq!(signals(&Hasty::default()), ["top$o$valid", "top$twice$d"]);
}

#[test]
fn the_boards_have_none() {
    assert_eq!(signals(&sdram::Chip::new(100, 1)), [""; 0]);
    assert_eq!(hal6_rtl::elaborate(|| signals(&cu::Top::default())), [""; 0]);
    assert_eq!(hal6_rtl::elaborate(|| signals(&ulx3s::Top::default())), [""; 0]);
}
