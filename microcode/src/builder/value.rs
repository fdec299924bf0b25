//! The words of a program: values, the expressions that one instruction makes of them, and tests.

use std::ops::{Add, Neg, Sub};

use hal6_protocol::engine::Operation;
use hal6_protocol::port::Port;

use super::Label;

/// Where a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Register(usize),
    Inbox(usize),
    Constant(usize),
    Literal(i64),
    /// The number of an instruction.
    Address(Label),
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub(super) location: Location,
    pub(super) indexed: bool,
}

/// The register that always holds 1.
pub const ONE: Value = Value::at(Location::Register(0));

/// The largest value.
pub const HIGHEST: i64 = (1 << 35) - 1;

impl Value {
    pub const fn at(location: Location) -> Self {
        Self { location, indexed: false }
    }

    /// The value that lies as many addresses further on as the job's index says.
    pub const fn indexed(self) -> Self {
        Self { indexed: true, ..self }
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::at(Location::Literal(number))
    }
}

/// Where a result goes.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Register(Value),
    Port(Port),
    /// The job's index, which [`Value::indexed`] adds.
    Index,
    /// The job's shift, which [`Expression::shifted`] adds.
    Shift,
}

impl From<Value> for Target {
    fn from(register: Value) -> Self {
        Self::Register(register)
    }
}

impl From<Port> for Target {
    fn from(port: Port) -> Self {
        Self::Port(port)
    }
}

/// What one instruction can compute: a term of `a` and `b`, added to or taken from `c`.
#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub(super) operation: Operation,
    pub(super) a: Value,
    pub(super) b: Value,
    pub(super) c: Value,
    pub(super) shift: u32,
    pub(super) more_shift: bool,
    pub(super) negate: bool,
    pub(super) round: bool,
}

pub(super) fn term(operation: Operation, a: impl Into<Value>, b: impl Into<Value>) -> Expression {
    let (a, b, c) = (a.into(), b.into(), 0.into());
    Expression { operation, a, b, c, shift: 0, more_shift: false, negate: false, round: false }
}

/// a × b / 2^`shift`, to the nearest.
pub fn mul(a: impl Into<Value>, b: impl Into<Value>, shift: u32) -> Expression {
    Expression { shift, round: true, ..term(Operation::Product, a, b) }
}

/// a × b.
pub fn times(a: impl Into<Value>, b: impl Into<Value>) -> Expression {
    mul(a, b, 0)
}

/// a >> `shift`.
pub fn shr(a: Value, shift: u32) -> Expression {
    mul(a, 1, shift).floor()
}

/// a & b.
pub fn and(a: impl Into<Value>, b: impl Into<Value>) -> Expression {
    term(Operation::Mask, a, b)
}

/// The bits that the larger of a and b needs, not counting the sign.
pub fn length(a: Value, b: impl Into<Value>) -> Expression {
    term(Operation::Length, a, b)
}

/// The nearest value to `a` that lies from `low` to `high`.
pub fn clamp(a: Value, low: impl Into<Value>, high: impl Into<Value>) -> Expression {
    Expression { c: high.into(), ..term(Operation::Clamp, a, low) }
}

/// The smaller.
pub fn min(a: Value, b: impl Into<Value>) -> Expression {
    clamp(a, -HIGHEST, b)
}

/// The larger.
pub fn max(a: Value, b: impl Into<Value>) -> Expression {
    clamp(a, b, HIGHEST)
}

impl Expression {
    /// Rounds a product down.
    pub fn floor(self) -> Self {
        Self { round: false, ..self }
    }

    /// Shifts a product further, by the job's shift.
    pub fn shifted(self) -> Self {
        Self { more_shift: true, ..self }
    }

    fn onto(self, c: Value, negate: bool) -> Self {
        assert!(self.c == 0.into() && self.operation != Operation::Clamp, "one instruction adds only once");
        Self { c, negate: self.negate ^ negate, ..self }
    }
}

impl<T: Into<Value>> From<T> for Expression {
    fn from(value: T) -> Self {
        let value = value.into();
        match value.location {
            Location::Register(_) | Location::Inbox(_) => times(value, 1),
            _ => times(ONE, value),
        }
    }
}

macro_rules! addend {
    ($($Type:ty: $Other:ty),*) => {$(
        impl Add<$Other> for $Type {
            type Output = Expression;
            fn add(self, other: $Other) -> Expression {
                Expression::from(other).onto(self.into(), false)
            }
        }
        impl Sub<$Other> for $Type {
            type Output = Expression;
            fn sub(self, other: $Other) -> Expression {
                Expression::from(other).onto(self.into(), true)
            }
        }
    )*};
}
addend!(Value: Value, Value: Expression, Value: i64, i64: Value, i64: Expression);

impl Neg for Value {
    type Output = Expression;
    fn neg(self) -> Expression {
        0 - self
    }
}

/// What a branch tests. `!` gives its opposite.
#[derive(Clone, Copy, Debug)]
pub struct Test(pub(super) Expression);

/// a < b.
pub fn less(a: Value, b: impl Into<Value>) -> Test {
    Test(term(Operation::IfLess, a, b))
}

/// a = b.
pub fn equal(a: Value, b: impl Into<Value>) -> Test {
    Test(term(Operation::IfEqual, a, b))
}

/// a & b is not 0.
pub fn any(a: Value, b: impl Into<Value>) -> Test {
    Test(term(Operation::IfAny, a, b))
}

impl std::ops::Not for Test {
    type Output = Self;
    fn not(self) -> Self {
        Self(Expression { negate: !self.0.negate, ..self.0 })
    }
}
