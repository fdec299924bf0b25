//! The texture stages: each samples its texture, and combines two colours into the next stage's `CURRENT`.

pub mod combiner;
pub mod sampler;
pub mod texel;
