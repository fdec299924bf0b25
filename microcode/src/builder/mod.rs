//! An assembler with named registers and structured control flow. Each call of [`Builder::set`] or
//! [`Builder::branch`] is exactly one instruction.

mod encode;
mod value;

use hal6_protocol::engine::{LOW_REGISTERS, Operation};

use crate::Microcode;
pub use value::Target::{Index, Shift};
pub use value::*;

/// An address in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(usize);

/// Code that is written once and called from several places.
#[derive(Clone, Copy, Debug)]
pub struct Routine {
    entry: Label,
    link: Value,
}

#[derive(Clone, Copy, Debug)]
enum Line {
    Label(Label),
    Step { expression: Expression, target: Option<Target>, branch: Option<Label> },
}

/// A program being written.
#[derive(Debug)]
pub struct Builder {
    lines: Vec<Line>,
    routines: Vec<Line>,
    labels: usize,
    next_register: usize,
    /// One past the highest register that has been given out since a routine began.
    high_water: usize,
    register_limit: usize,
}

impl Default for Builder {
    fn default() -> Self {
        let (lines, routines) = Default::default();
        Self { lines, routines, labels: 0, next_register: 1, high_water: 1, register_limit: LOW_REGISTERS }
    }
}

impl Builder {
    /// Registers that are the caller's until the scope ends.
    pub fn registers<const N: usize>(&mut self) -> [Value; N] {
        let first = self.next_register;
        self.next_register += N;
        self.high_water = self.high_water.max(self.next_register);
        assert!(self.next_register <= self.register_limit, "out of registers");
        std::array::from_fn(|offset| Value::at(Location::Register(first + offset)))
    }

    /// Keeps the registers from `first` up for an array, until the scope ends.
    pub fn reserve_from(&mut self, first: usize) {
        self.register_limit = first;
    }

    /// Writes code whose registers are free again afterwards.
    pub fn scope(&mut self, body: impl FnOnce(&mut Self)) {
        let before = (self.next_register, self.register_limit);
        body(self);
        (self.next_register, self.register_limit) = before;
    }

    /// Computes an expression.
    pub fn set(&mut self, target: impl Into<Target>, expression: impl Into<Expression>) {
        self.lines.push(Line::Step { expression: expression.into(), target: Some(target.into()), branch: None });
    }

    /// Computes an expression into a new register.
    pub fn define(&mut self, expression: impl Into<Expression>) -> Value {
        let [register] = self.registers();
        self.set(register, expression);
        register
    }

    /// Copies values.
    pub fn copy<const N: usize>(&mut self, to: [Value; N], from: [Value; N]) {
        to.into_iter().zip(from).for_each(|(to, from)| self.set(to, from));
    }

    /// A label, to be placed later.
    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    /// Puts a label before the next instruction.
    pub fn bind(&mut self, label: Label) {
        self.lines.push(Line::Label(label));
    }

    /// Goes to a label if a test holds.
    pub fn branch(&mut self, test: Test, label: Label) {
        self.lines.push(Line::Step { expression: test.0, target: None, branch: Some(label) });
    }

    /// Goes to a label.
    pub fn goto(&mut self, label: Label) {
        self.branch(equal(ONE, ONE), label);
    }

    /// Writes code that can leave early, by the label that it is given.
    pub fn block(&mut self, body: impl FnOnce(&mut Self, Label)) {
        let end = self.label();
        self.scope(|p| body(p, end));
        self.bind(end);
    }

    /// Runs `body` if a test holds.
    pub fn when(&mut self, test: Test, body: impl FnOnce(&mut Self)) {
        self.block(|p, end| {
            p.branch(!test, end);
            body(p);
        });
    }

    /// Runs `then` if a test holds, and `otherwise`, which is an instruction quicker, if not.
    pub fn either(&mut self, test: Test, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        self.block(|p, end| {
            p.when(test, |p| {
                then(p);
                p.goto(end);
            });
            otherwise(p);
        });
    }

    /// Runs `body`, and again for as long as the test that it gives holds.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self) -> Test) {
        let start = self.label();
        self.bind(start);
        self.scope(|p| {
            let again = body(p);
            p.branch(again, start);
        });
    }

    /// Writes a routine. Its registers stay its own until the scope ends.
    pub fn routine(&mut self, body: impl FnOnce(&mut Self)) -> Routine {
        let (entry, [link]) = (self.label(), self.registers());
        let caller = std::mem::replace(&mut self.lines, vec![Line::Label(entry)]);
        self.high_water = self.next_register;
        body(self);
        self.next_register = self.high_water;
        self.lines.push(Line::Step { expression: term(Operation::Jump, ONE, link), target: None, branch: None });
        self.routines.extend(std::mem::replace(&mut self.lines, caller));
        Routine { entry, link }
    }

    /// Calls a routine.
    pub fn call(&mut self, routine: Routine) {
        self.block(|p, back| {
            let [entry, back] = [routine.entry, back].map(|label| Value::at(Location::Address(label)));
            p.set(routine.link, back + term(Operation::Jump, ONE, entry));
        });
    }

    /// The instructions and their literals.
    pub fn finish(mut self) -> Microcode {
        self.lines.append(&mut self.routines);
        encode::encode(&self.lines, self.labels)
    }
}
