//! Triangle set-up: an engine job for each shape in each bin that its bounding box touches. The host keeps the
//! resulting plane equations until the tiles are drawn.

use std::iter::zip;

use hal6_api::{Result, Target};
use hal6_microcode::pixel::CORNER_COLORS;
use hal6_protocol::compact::{Attribute, Group, Member, Store};
use hal6_protocol::engine::{Program, inbox};
use hal6_protocol::layout::Packed;
use hal6_protocol::memory::{TILE_SIZE, Word};
use hal6_protocol::state::{GlobalWord, SetupState, TextureSetup};

use super::area::Area;
use super::board::{Board, invalid_reply};
use super::engine::{self, Job};
use super::geometry::Binned;

use crate::Transport;
use crate::convert::{PixelState, PreparedDraw};

/// Set-up sends depth before the weights, and the edge-walker wants it last.
const PLANE_ORDER: [usize; 7] = [0, 1, 2, 4, 5, 6, 3];
const PLANE_WORDS: usize = 3 * PLANE_ORDER.len();

/// A shape within one bin, as set-up left it.
pub struct Primitive {
    pub draw: usize,
    pub area: Area,
    /// The planes, the colours, and the attributes in the order of [`attributes`].
    words: Vec<i64>,
}

/// The address of an attribute.
pub fn address(group: Group, number: usize, member: Member) -> usize {
    Attribute { member, group, number: number.into() }.pack() as usize
}

/// The addresses for the attribute words that set-up outputs after the colours.
pub fn attributes(state: &PixelState) -> Vec<usize> {
    let SetupState { needs_w, textures, .. } = state.global(GlobalWord::Setup);
    let flags = state.global::<TextureSetup>(GlobalWord::TextureSetup).flags;
    let needs_lod = |pair: usize| flags.get_bit(3 * pair + 2);
    let (mean, slopes) = (&Member::ALL[..=Member::Delta2 as usize], [Member::SlopeX, Member::SlopeY]);
    let mut all = Vec::new();
    let mut add =
        |group, number, members: &[Member]| all.extend(members.iter().map(|&member| address(group, number, member)));
    if needs_w {
        add(Group::W, 0, mean);
    }
    if (0..textures.index()).any(needs_lod) {
        add(Group::W, 0, &slopes);
        add(Group::W, 0, &[Member::LodOffset]);
    }
    for pair in 0..textures.index() {
        for group in [Group::U, Group::V] {
            add(group, pair, mean);
            add(group, pair, if needs_lod(pair) { &slopes } else { &[] });
        }
    }
    all
}

impl Primitive {
    /// Puts it in the board's memories, with its planes at the first pixel of its area. Only the
    /// first `colors` of the corners' colours are needed.
    pub fn load(&self, board: &mut Board<impl Transport>, attributes: &[usize], colors: usize) -> Result<()> {
        let (planes, rest) = self.words.split_at(PLANE_WORDS);
        let digits =
            || PLANE_ORDER.into_iter().flat_map(|plane| [0, 12, 24].map(|shift| (&planes[3 * plane..], shift)));
        let digit = |word: i64, shift: u32| word << (52 - shift) >> 52;
        board.write_from(
            Store::Steps,
            0,
            digits().flat_map(|(plane, shift)| [0, 1].map(|axis| digit(plane[axis], shift))),
        )?;
        board.invalidate(Store::Values);
        board.write_from(Store::Values, 0, digits().map(|(plane, shift)| digit(plane[2], shift)))?;
        board.write_from(
            Store::Colors,
            0,
            rest[..colors].iter().flat_map(|color| [0, 8, 16, 24].map(|shift| color >> shift)),
        )?;
        board.write(Store::Data, zip(attributes.iter().copied(), rest[CORNER_COLORS..].iter().copied()))
    }
}

/// Has the board set up every entry. A shape that covers nothing in a bin is left out of it.
pub fn set_up(
    board: &mut Board<impl Transport>,
    target: Target,
    draws: &[PreparedDraw],
    binned: &Binned,
) -> Result<Vec<Primitive>> {
    let mut pieces = Vec::new();
    for entry in &binned.entries {
        let (first, last) = (entry.first, entry.last);
        if first.x > last.x || first.y > last.y || last.x >= target.width || last.y >= target.height {
            return Err(invalid_reply("box of a primitive"));
        }
        let whole = Area([[first.x.index(), last.x.index()], [first.y.index(), last.y.index()]]);
        pieces.extend(whole.cut([TILE_SIZE as usize; 2]).map(|area| (entry, area)));
    }
    let results = engine::run(board, Program::Setup, pieces.len(), |number| {
        let (entry, area) = pieces[number];
        let draw = &draws[entry.draw];
        let mut words = vec![
            (inbox::STATE, (entry.last.shape as u32) << inbox::SHAPE_PLACE),
            (inbox::BOUNDS, area.bounds().word()),
            (inbox::PIXEL_X, area.first().0 as u32),
            (inbox::PIXEL_Y, area.first().1 as u32),
        ];
        let state = GlobalWord::ALL[..GlobalWord::Pixel as usize].iter();
        words.extend(zip(inbox::STATE_WORDS.., state.map(|&word| draw.pixel_state.global::<Word>(word).word())));
        for (corner, offset) in entry.corners.into_iter().enumerate() {
            let record = &binned.records[offset..][..draw.batch.assembly.record_words.index()];
            words.extend(zip(corner * inbox::CORNER.., record.iter().copied()));
        }
        Job { constants: &[], inbox: words }
    })?;

    let lengths =
        Vec::from_iter(draws.iter().map(|draw| PLANE_WORDS + CORNER_COLORS + attributes(&draw.pixel_state).len()));
    let mut primitives = Vec::new();
    for ((entry, area), mut sent) in zip(pieces, results) {
        sent.pop();
        if sent.len() == lengths[entry.draw] {
            let words = sent.into_iter().map(|(_, word)| word.signed_value()).collect();
            primitives.push(Primitive { draw: entry.draw, area, words });
        } else if !sent.is_empty() {
            return Err(invalid_reply("set-up of a primitive"));
        }
    }
    Ok(primitives)
}
