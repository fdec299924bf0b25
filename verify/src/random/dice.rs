//! The random choices that a scene is made of.

use std::ops::RangeInclusive;

use hal6_api::glam::{Quat, Vec3};

/// A seeded source of choices.
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A second source, whose use does not change what this one gives.
    pub fn fork(&self) -> Self {
        Self::new(!self.0.get_seed())
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.0.f32() < probability
    }

    pub fn bits(&mut self) -> u32 {
        self.0.u32(..)
    }

    pub fn count(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0.u32(*range.start() as u32..=*range.end() as u32) as usize
    }

    pub fn real(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.0.f32()
    }

    pub fn vector(&mut self, least: f32, most: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.real(least, most)))
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(self.vector(-2.0, 2.0))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.count(0..=choices.len() - 1)]
    }

    /// `usual` with this probability, or else one of `others`.
    pub fn mostly<T: Copy>(&mut self, probability: f32, usual: T, others: &[T]) -> T {
        if self.chance(probability) { usual } else { self.pick(others) }
    }

    /// A packed colour, whose channels are now and then 0 or 255.
    pub fn color(&mut self) -> u32 {
        u32::from_le_bytes(self.bits().to_le_bytes().map(|byte| self.mostly(0.8, byte, &[0, 255, 255])))
    }
}
