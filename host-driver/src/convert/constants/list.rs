//! The list of constants that is sent to the geometry engine.

use hal6_protocol::constants::DrawConstant;

/// The constants that a draw reads, each with its address.
#[derive(Clone, Debug, Default)]
pub struct Constants(pub Vec<(usize, i64)>);

impl Constants {
    pub(super) fn put(&mut self, addresses: std::ops::Range<usize>, values: &[i64]) {
        debug_assert_eq!(addresses.len(), values.len());
        self.0.extend(addresses.zip(values.iter().copied()));
    }

    pub(super) fn set(&mut self, run: DrawConstant, values: &[i64]) {
        self.put(run.places(), values);
    }
}
