//! Bit vectors whose arithmetic means the same in Rust and in the Verilog that rust-hdl writes.
//!
//! Verilog evaluates an expression at the width of its widest part, so an intermediate result may
//! or may not wrap. That cannot matter to `+ - * << & | ^ !` when the result is then cut to a
//! width, and it does matter to `>>` and to comparisons. The types here allow only what is safe:
//!
//! | Type | Made by | Allows |
//! |---|---|---|
//! | [`U<N>`] | a signal or field | everything |
//! | [`Exact<N>`] | [`bits`], `>>` | everything but slices |
//! | [`Wrapping`] | `+ - * << & \| ^ !` | more of those, [`bits`], `.into()` |
//! | [`SignedExact`] | [`signed_cast`] | comparisons and `+ - * <<` with signed values |
//! | [`SignedWrapping`] | those operations | more of those, `.into()` |
//!
//! Signals are always unsigned; `signed_cast` reads one as two's complement. An arithmetic shift
//! right is a slice. The functions' names are ones that rust-hdl translates.
//!
//! What a simulation calls most is `#[inline(always)]`, since the RTL crates are built without optimisation.

use std::cmp::Ordering;
use std::ops;

use crate::layout::Packed;

#[inline(always)]
const fn mask(width: usize) -> u128 {
    !u128::MAX.unbounded_shl(width as u32)
}

/// `N` bits, at most 128.
#[derive(Clone, Copy, Default, Eq)]
pub struct U<const N: usize>(u128);

/// A value of at most `N` bits that Verilog holds at some width of `N` or more.
#[derive(Clone, Copy, Debug)]
pub struct Exact<const N: usize>(u128);

/// An unsigned result that is right only once it is cut to a width.
#[derive(Clone, Copy, Debug)]
pub struct Wrapping(u128);

/// Bits read as two's complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SignedExact(i128);

/// A signed result that is right only once it is cut to a width.
#[derive(Clone, Copy, Debug)]
pub struct SignedWrapping(i128);

/// An operand of unsigned arithmetic.
pub trait Unsigned: Copy {
    /// Its low 128 bits.
    fn raw(self) -> u128;
}

/// An unsigned operand whose value does not depend on the expression around it.
pub trait Settled: Unsigned {}

/// An operand of signed arithmetic.
pub trait TwosComplement: Copy {
    /// Its low 128 bits.
    fn raw(self) -> i128;
}

/// Something that [`signed_cast`] takes.
pub trait Signable {
    /// Its value in two's complement.
    fn signed(self) -> i128;
}

/// Something that [`bits`] takes.
pub trait Cuttable {
    /// Its low 128 bits.
    fn uncut(self) -> u128;
}

/// Makes an integer literal an operand of signed arithmetic: `128.to_signed_bits()`.
pub trait SignedLiteral {
    /// The literal as a signed value.
    fn to_signed_bits(self) -> SignedExact;
}

/// The low `N` bits of an unsigned expression, or a flag as a number.
pub fn bits<const N: usize>(value: impl Cuttable) -> Exact<N> {
    Exact(value.uncut() & mask(N))
}

/// Reads a signal, field or slice as two's complement. To use an unsigned value in signed
/// arithmetic, widen it first: `signed_cast(bits::<9>(byte))`.
pub fn signed_cast(value: impl Signable) -> SignedExact {
    SignedExact(value.signed())
}

/// The same bits as another type, cut or filled with zeros. Use it only as a whole right-hand side.
pub fn unsigned_cast<To: Packed, From: Packed>(value: From) -> To {
    const { assert!(To::WIDTH <= 128 && From::WIDTH <= 128) };
    To::unpack(value.pack())
}

impl<const N: usize> U<N> {
    /// The low `N` bits of a number in two's complement.
    pub const fn new(value: i64) -> Self {
        Self(value as u128 & mask(N))
    }

    /// The low 64 bits.
    pub const fn value(self) -> u64 {
        self.0 as u64
    }

    /// The value in two's complement.
    pub fn signed_value(self) -> i64 {
        self.signed() as i64
    }

    /// The value as the offset of a slice.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The value, ready for `.into()` a signal of another width.
    pub const fn to_bits(self) -> Exact<N> {
        Exact(self.0)
    }

    /// `M` bits from `offset` up. In hardware, only of a whole signal, not of a field or slice.
    #[inline(always)]
    pub fn get_bits<const M: usize>(self, offset: usize) -> U<M> {
        assert!(offset + M <= N, "the slice passes the top bit");
        U(self.0 >> offset & mask(M))
    }

    /// One bit. In hardware, only of a whole signal, not of a field or slice.
    pub fn get_bit(self, index: usize) -> bool {
        self.get_bits::<1>(index).any()
    }

    /// Whether any bit is set.
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether every bit is set.
    pub const fn all(self) -> bool {
        self.0 == mask(N)
    }

    /// Whether an odd number of bits are set.
    pub const fn xor(self) -> bool {
        self.0.count_ones() % 2 == 1
    }
}

impl<const N: usize> Exact<N> {
    /// The width, which rust-hdl asks of a cast.
    pub const fn bits(self) -> usize {
        N
    }

    /// The value as the offset of a slice.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether any bit is set.
    pub const fn any(self) -> bool {
        self.0 != 0
    }
}

impl<const N: usize> std::fmt::Debug for U<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

impl<const N: usize> Packed for U<N> {
    const WIDTH: usize = N;
    fn pack(self) -> u128 {
        self.0
    }
    fn unpack(bits: u128) -> Self {
        Self(bits & mask(N))
    }
}

impl<const N: usize> Signable for U<N> {
    fn signed(self) -> i128 {
        (self.0 << (128 - N)) as i128 >> (128 - N)
    }
}

impl<const N: usize> Signable for Exact<N> {
    fn signed(self) -> i128 {
        assert!(self.0 >> (N - 1) == 0, "a cast has no sign bit in Verilog");
        self.0 as i128
    }
}

impl<T: Unsigned> Cuttable for T {
    fn uncut(self) -> u128 {
        self.raw()
    }
}

impl Cuttable for bool {
    fn uncut(self) -> u128 {
        self.into()
    }
}

impl SignedLiteral for i32 {
    fn to_signed_bits(self) -> SignedExact {
        SignedExact(self.into())
    }
}

macro_rules! integer_operands {
    ($($Integer:ty),*) => {$(
        impl Unsigned for $Integer {
            #[inline(always)]
            fn raw(self) -> u128 {
                self as u128
            }
        }
        impl Settled for $Integer {}
        impl<const N: usize> From<$Integer> for U<N> {
            fn from(value: $Integer) -> Self {
                Self::unpack(value as u128)
            }
        }
    )*};
}
integer_operands!(i32, u32, u64, usize);

/// Makes `$Type` an `$Operand` with the listed operators, each of which gives a `$Result`.
macro_rules! arithmetic {
    ($generics:tt $Type:ty, $Operand:ident($Raw:ty) -> $Result:ident: $($Op:ident $op:ident $by:path),*) => {
        arithmetic!(@common $generics $Type, $Operand($Raw) -> $Result);
        $(arithmetic!(@binary $generics $Type, $Operand -> $Result: $Op $op $by);)*
    };
    (@common [$($generics:tt)*] $Type:ty, $Operand:ident($Raw:ty) -> $Result:ident) => {
        impl<$($generics)*> $Operand for $Type {
            #[inline(always)]
            fn raw(self) -> $Raw {
                self.0
            }
        }
        impl<$($generics)* T: Settled> ops::Shl<T> for $Type {
            type Output = $Result;
            fn shl(self, distance: T) -> $Result {
                $Result(self.0.unbounded_shl(distance.raw() as u32))
            }
        }
        impl<$($generics)*> ops::Neg for $Type {
            type Output = $Result;
            fn neg(self) -> $Result {
                $Result(self.0.wrapping_neg())
            }
        }
        impl<$($generics)*> ops::Not for $Type {
            type Output = $Result;
            fn not(self) -> $Result {
                $Result(!self.0)
            }
        }
    };
    (@binary [$($generics:tt)*] $Type:ty, $Operand:ident -> $Result:ident: $Op:ident $op:ident $by:path) => {
        impl<$($generics)* T: $Operand> ops::$Op<T> for $Type {
            type Output = $Result;
            fn $op(self, other: T) -> $Result {
                $Result($by(self.0, other.raw()))
            }
        }
    };
}

macro_rules! unsigned_arithmetic {
    ($($generics:tt $Type:ty),*) => {$(
        arithmetic!($generics $Type, Unsigned(u128) -> Wrapping:
            Add add u128::wrapping_add, Sub sub u128::wrapping_sub, Mul mul u128::wrapping_mul,
            BitAnd bitand ops::BitAnd::bitand, BitOr bitor ops::BitOr::bitor,
            BitXor bitxor ops::BitXor::bitxor);
    )*};
}
unsigned_arithmetic!([const N: usize,] U<N>, [const N: usize,] Exact<N>, [] Wrapping);

macro_rules! signed_arithmetic {
    ($($Type:ty),*) => {$(
        arithmetic!([] $Type, TwosComplement(i128) -> SignedWrapping:
            Add add i128::wrapping_add, Sub sub i128::wrapping_sub, Mul mul i128::wrapping_mul);
        impl<const N: usize> From<$Type> for U<N> {
            fn from(value: $Type) -> Self {
                Self::unpack(value.0 as u128)
            }
        }
    )*};
}
signed_arithmetic!(SignedExact, SignedWrapping);

macro_rules! settled {
    ($($Type:ident),*) => {$(
        impl<const N: usize> Settled for $Type<N> {}
        impl<const N: usize, T: Settled> ops::Shr<T> for $Type<N> {
            type Output = Exact<N>;
            fn shr(self, distance: T) -> Exact<N> {
                Exact(self.0.unbounded_shr(distance.raw() as u32))
            }
        }
        impl<const N: usize, T: Settled> PartialEq<T> for $Type<N> {
            #[inline(always)]
            fn eq(&self, other: &T) -> bool {
                self.0 == other.raw()
            }
        }
        impl<const N: usize, T: Settled> PartialOrd<T> for $Type<N> {
            fn partial_cmp(&self, other: &T) -> Option<Ordering> {
                self.0.partial_cmp(&other.raw())
            }
        }
    )*};
}
settled!(U, Exact);

impl<const N: usize, const M: usize> From<Exact<M>> for U<N> {
    fn from(value: Exact<M>) -> Self {
        Self::unpack(value.0)
    }
}

impl<const N: usize> From<Wrapping> for U<N> {
    fn from(value: Wrapping) -> Self {
        Self::unpack(value.0)
    }
}

#[cfg(feature = "hdl")]
mod hdl {
    use super::U;
    use rust_hdl_core::prelude::{Bits, Synth, TypeDescriptor, VCDValue, VerilogLiteral};

    impl<const N: usize> From<U<N>> for Bits<N> {
        fn from(value: U<N>) -> Self {
            (0..N)
                .filter(|&index| value.get_bit(index))
                .fold(Self::default(), |bits, index| bits.replace_bit(index, true))
        }
    }

    impl<const N: usize> Synth for U<N> {
        const BITS: usize = N;
        fn descriptor() -> TypeDescriptor {
            Bits::<N>::descriptor()
        }
        fn vcd(self) -> VCDValue {
            Bits::<N>::from(self).vcd()
        }
        fn verilog(self) -> VerilogLiteral {
            Bits::<N>::from(self).verilog()
        }
    }
}
