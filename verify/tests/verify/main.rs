//! Holds the golden model to the known answers, and tests the checks themselves.

mod explain;
mod faulty;
mod frames;
mod glass;
mod known_answers;
mod random;
mod replay;
mod report;
mod tolerance;
