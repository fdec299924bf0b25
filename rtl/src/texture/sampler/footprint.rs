//! The four texels that a sample reads in one level, and their weights. Latency 10, one each clock.
//! A trilinear request makes two samples, the finer first.

use super::address::{Axis, Taps};
use super::bump::Bump;
use super::coordinates::Folded;
use super::filter::Weights;
use super::level::{LevelPlace, MipLevel};
use super::request::Request;
use crate::broadcast::StateWrite;
use crate::prelude::*;
use crate::texture::Stage;
use crate::texture::cache::{Footprint, RowPlace};
use crate::texture::tables::{Places, Samplers, Shapes};

record! {
    /// What travels beside the arithmetic.
    struct Sample {
        /// There is a sample.
        valid: bool,
        /// Its stage.
        stage: Stage,
        /// It needs texels.
        fetch: bool,
        /// It is filtered bilinearly.
        bilinear: bool,
        /// It is the first of two.
        finer: bool,
        /// It is the second of two.
        coarser: bool,
        /// The second's share, Q0.8.
        fraction: U<8>,
    }
}

/// Turns requests into footprints.
#[derive(LogicBlock, Default)]
pub struct Footprints {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub i: Rx<Request>,
    /// The previous stage's texel, for each request that is bumped.
    pub bumps: Rx<Argb>,
    /// Samples may start.
    pub enable: Signal<In, bool>,
    pub valid: Signal<Out, bool>,
    pub footprint: Signal<Out, Footprint>,
    pub weights: Signal<Out, Weights>,
    /// The request on offer has had its finer sample.
    halfway: DFF<bool>,
    go: Signal<Local, bool>,
    finer: Signal<Local, bool>,
    level: DFF<U<4>>,
    shapes: Shapes,
    places: Places,
    mip_level: MipLevel,
    bump: Bump,
    u: DFF<U<26>>,
    v: DFF<U<26>>,
    samplers: Samplers,
    across: Axis,
    down: Axis,
    late_shapes: Shapes,
    late_places: Places,
    columns: Signal<Local, Taps>,
    rows: Signal<Local, Taps>,
    row_pairs: Signal<Local, U<18>>,
    row_places: [RowPlace; 2],
    wanted: Corners,
    plain: Corners,
    nearest: Corners,
    // Each delay is named for the clock at which it ends.
    u_3: Delay<Folded, 3>,
    v_3: Delay<Folded, 3>,
    log_width_4: Delay<U<4>, 2>,
    log_height_4: Delay<U<4>, 2>,
    sample_3: Delay<Sample, 3>,
    sample_4: Delay<Sample, 1>,
    sample_5: Delay<Sample, 1>,
    sample_8: Delay<Sample, 3>,
    sample_9: Delay<Sample, 1>,
    level_9: Delay<LevelPlace, 2>,
    luminance_9: Delay<U<8>, 5>,
    made: DFF<bool>,
    made_footprint: DFF<Footprint>,
    made_weights: DFF<Weights>,
}

/// A flag for each of the four banks: set where its column's and its row's are. No latency.
#[derive(LogicBlock, Default)]
struct Corners {
    columns: Signal<In, U<2>>,
    rows: Signal<In, U<2>>,
    banks: Signal<Out, U<4>>,
    flags: Signal<Local, U<4>>,
}

impl Logic for Corners {
    #[hdl_gen]
    fn update(&mut self) {
        self.flags.next = 0.into();
        for row in 0..2 {
            if self.rows.val().get_bit(row) {
                self.flags.next = (self.flags.val() | (self.columns.val() << (2 * row))).into();
            }
        }
        self.banks.next = self.flags.val();
    }
}

impl Logic for Footprints {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, halfway, level, u, v, made, made_footprint, made_weights);
        clock!(self, clock, shapes, places, mip_level, bump, samplers, across, down, late_shapes, late_places);
        clock!(self, clock, u_3, v_3, log_width_4, log_height_4, level_9, luminance_9);
        clock!(self, clock, sample_3, sample_4, sample_5, sample_8, sample_9);
        self.shapes.state.next = self.state.val();
        self.places.state.next = self.state.val();
        self.bump.state.next = self.state.val();
        self.samplers.state.next = self.state.val();
        self.late_shapes.state.next = self.state.val();
        self.late_places.state.next = self.state.val();

        // Clock 0: start a sample.
        self.go.next = self.enable.val() && self.i.valid.val() && (self.bumps.valid.val() || !self.i.data.val().bumped);
        self.finer.next = self.i.data.val().trilinear && !self.halfway.q.val();
        self.i.ready.next = self.go.val() && !self.finer.val();
        self.bumps.ready.next = self.go.val() && !self.finer.val() && self.i.data.val().bumped;
        if self.go.val() {
            self.halfway.d.next = self.finer.val();
        }
        self.sample_3.i.next.valid = self.go.val();
        self.sample_3.i.next.stage = self.i.data.val().stage;
        self.sample_3.i.next.fetch = self.i.data.val().fetch;
        self.sample_3.i.next.bilinear = self.i.data.val().bilinear;
        self.sample_3.i.next.finer = self.finer.val();
        self.sample_3.i.next.coarser = self.halfway.q.val();
        self.sample_3.i.next.fraction = self.i.data.val().fraction;
        self.sample_4.i.next = self.sample_3.o.val();
        self.sample_5.i.next = self.sample_4.o.val();
        self.sample_8.i.next = self.sample_5.o.val();
        self.sample_9.i.next = self.sample_8.o.val();

        // Clocks 0 to 6: find its level.
        self.level.d.next = (self.i.data.val().level + bits::<1>(self.halfway.q.val())).into();
        self.shapes.stage.next = self.i.data.val().stage;
        self.places.stage.next = self.sample_3.o.val().stage;
        self.mip_level.level.next = self.level.q.val();
        self.mip_level.shape.next = self.shapes.value.val();
        self.mip_level.texture.next = self.places.value.val();
        self.log_width_4.i.next = self.mip_level.log_width.val();
        self.log_height_4.i.next = self.mip_level.log_height.val();
        self.level_9.i.next = self.mip_level.place.val();

        // Clocks 0 to 3: move it by the bump.
        self.bump.stage.next = self.i.data.val().stage;
        self.bump.bumped.next = self.i.data.val().bumped;
        self.bump.texel.next = self.bumps.data.val();
        self.u_3.i.next = self.i.data.val().u;
        self.v_3.i.next = self.i.data.val().v;
        self.u.d.next = (signed_cast(self.u_3.o.val()) + signed_cast(self.bump.u.val())).into();
        self.v.d.next = (signed_cast(self.v_3.o.val()) + signed_cast(self.bump.v.val())).into();
        self.luminance_9.i.next = self.bump.luminance.val();

        // Clocks 4 to 8: its columns and rows.
        self.samplers.stage.next = self.sample_5.o.val().stage;
        self.across.coordinate.next = self.u.q.val();
        self.across.log_size.next = self.log_width_4.o.val();
        self.across.bilinear.next = self.sample_4.o.val().bilinear;
        self.across.mode.next = self.samplers.value.val().address_u;
        self.down.coordinate.next = self.v.q.val();
        self.down.log_size.next = self.log_height_4.o.val();
        self.down.bilinear.next = self.sample_4.o.val().bilinear;
        self.down.mode.next = self.samplers.value.val().address_v;
        self.late_shapes.stage.next = self.sample_8.o.val().stage;
        self.late_places.stage.next = self.sample_8.o.val().stage;

        // Clock 9: cross the two.
        self.columns.next = self.across.taps.val();
        self.rows.next = self.down.taps.val();
        self.wanted.columns.next = self.columns.val().wanted;
        self.wanted.rows.next = self.rows.val().wanted;
        self.plain.columns.next = (!self.columns.val().border).into();
        self.plain.rows.next = (!self.rows.val().border).into();
        self.nearest.columns.next = self.columns.val().nearest;
        self.nearest.rows.next = self.rows.val().nearest;
        self.row_pairs.next = self.rows.val().pairs;
        for row in 0..2 {
            self.row_places[row].pair.next = self.row_pairs.val().get_bits::<9>(9 * row);
            self.row_places[row].first_line.next = self.level_9.o.val().line;
            self.row_places[row].log_columns.next = self.level_9.o.val().log_columns;
        }

        self.made.d.next = self.sample_9.o.val().valid;
        self.made_footprint.d.next.columns = self.columns.val().pairs;
        self.made_footprint.d.next.rows = self.rows.val().pairs;
        self.made_footprint.d.next.row_places =
            ((self.row_places[1].place.val() << 10) | self.row_places[0].place.val()).into();
        self.made_footprint.d.next.level = self.level_9.o.val().address;
        self.made_footprint.d.next.log_columns = self.level_9.o.val().log_columns;
        self.made_footprint.d.next.keyed = self.late_places.value.val().keyed;
        self.made_footprint.d.next.stage = self.sample_9.o.val().stage;
        self.made_footprint.d.next.wanted = 0.into();
        self.made_weights.d.next.key = 0.into();
        if self.sample_9.o.val().fetch {
            self.made_footprint.d.next.wanted = self.wanted.banks.val();
            if self.late_places.value.val().keyed && !self.sample_9.o.val().coarser {
                self.made_weights.d.next.key = (self.nearest.banks.val() & self.plain.banks.val()).into();
            }
        }
        self.made_weights.d.next.across = self.columns.val().weight;
        self.made_weights.d.next.down = self.rows.val().weight;
        self.made_weights.d.next.border = (!self.plain.banks.val()).into();
        self.made_weights.d.next.finer = self.sample_9.o.val().finer;
        self.made_weights.d.next.stage = self.sample_9.o.val().stage;
        self.made_weights.d.next.bumps_next = self.late_shapes.value.val().bumps_next;
        self.made_weights.d.next.level = 256.into();
        if self.sample_9.o.val().coarser {
            self.made_weights.d.next.level = self.sample_9.o.val().fraction.to_bits().into();
        }
        self.made_weights.d.next.luminance = 255.into();
        if self.late_shapes.value.val().luminance {
            self.made_weights.d.next.luminance = self.luminance_9.o.val();
        }
        self.valid.next = self.made.q.val();
        self.footprint.next = self.made_footprint.q.val();
        self.weights.next = self.made_weights.q.val();
    }
}
