//! Accumulates the board's 32-bit performance counters into 64-bit totals.

use std::time::Duration;

use hal6_api::Result;
use hal6_protocol::command::{Counter, Task, Unit};
use hal6_protocol::timeline::{FIRST_MEMORY_USER, FIRST_PHASE, MemoryUser, Phase};

use crate::link::{Counters, Link, Traffic};
use crate::{Statistics, Transport, UnitStatistics};

/// The longest that the counters go unread while frames are drawn. At 100 MHz they wrap in 43 s.
const LONGEST_UNREAD: Duration = Duration::from_secs(10);

pub struct CounterTotals {
    /// The board has been given work since the counters were read.
    pub is_behind: bool,
    read_at: Duration,
    /// Each counter's sum, and its last reading.
    sums: Vec<(u64, u32)>,
    traffic_before: Traffic,
}

impl CounterTotals {
    /// Starts from zero.
    pub fn start(link: &mut Link<impl Transport>) -> Result<Self> {
        link.run(Task::ResetCounters)?;
        let sums = vec![(0, 0); link.counter_count()];
        Ok(Self { is_behind: false, read_at: link.transport().now(), sums, traffic_before: link.traffic() })
    }

    /// Whether the counters must be read before they wrap.
    pub fn is_due(&self, link: &Link<impl Transport>) -> bool {
        link.transport().now() - self.read_at > LONGEST_UNREAD
    }

    /// Reads the counters, once all earlier commands have run.
    pub fn update(&mut self, link: &mut Link<impl Transport>) -> Result<Counters> {
        let counters = link.read_counters()?;
        self.is_behind = false;
        self.add(link, &counters);
        Ok(counters)
    }

    /// Takes a reading that has just come. The board may still be at work.
    pub fn add(&mut self, link: &Link<impl Transport>, counters: &Counters) {
        self.read_at = link.transport().now();
        for ((sum, last), &now) in self.sums.iter_mut().zip(counters.all()) {
            *sum += u64::from(now.wrapping_sub(std::mem::replace(last, now)));
        }
    }

    pub fn statistics(&self, link: &Link<impl Transport>) -> Statistics {
        let sum = |counter: Counter| self.sums[counter as usize].0;
        let sums_from = |first: usize| self.sums.iter().skip(first).map(|&(sum, _)| sum);
        let units = Unit::DESCRIPTION.parts.iter().zip(self.sums[Counter::ALL.len()..].as_chunks().0);
        Statistics {
            core_cycles: sum(Counter::Cycles),
            fragments: sum(Counter::Fragments),
            triangles: sum(Counter::Primitives),
            vertices: sum(Counter::Vertices),
            texture_misses: sum(Counter::TextureMisses),
            vertex_misses: sum(Counter::VertexMisses),
            memory_cycles: sum(Counter::MemoryCycles),
            underruns: sum(Counter::Underruns),
            units: units
                .map(|(unit, &[(busy, _), (starved, _), (blocked, _)])| UnitStatistics {
                    name: unit.name,
                    busy,
                    starved,
                    blocked,
                })
                .collect(),
            phases: Phase::ALL.iter().copied().zip(sums_from(FIRST_PHASE)).collect(),
            memory_words: MemoryUser::ALL.iter().copied().zip(sums_from(FIRST_MEMORY_USER)).collect(),
            ..Statistics::default()
        }
        .with_link(link, self.traffic_before)
    }
}
