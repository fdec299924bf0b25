//! Draws the tiles, each part of a primitive with the texture pages that it needs.
//!
//! The board never waits for a page. A texture that is too large to send whole is *surveyed* first:
//! each part is drawn for nothing, and the sampler names the pages that it misses. A part that needs
//! more than the cache holds is cut up and surveyed again. A tile counts only if it had no miss.

mod picture;
mod survey;

use std::collections::{BTreeMap, HashMap};

use hal6_api::{Error, Result, Target};
use hal6_protocol::compact::{self as wire, MISS_TABLE, Miss, REMEMBERED_MISSES, Store, TILE_HEIGHT, TILE_WIDTH, Verb};
use hal6_protocol::layout::Packed;

use super::area::Area;
use super::board::{Board, nonsense, unpack};
use super::cache::{CAPACITY, Cache, PageOf};
use super::pages;
use super::setup::Primitive;
use super::state::{Mode, State};
use crate::Transport;
use crate::convert::{BoardTexture, PreparedDraw};
use crate::link::Ticket;

/// A tally follows this many parts, before the board's count of fragments can wrap.
const PARTS_IN_A_TALLY: usize = 127;
/// A part has at most this many rows over its paged turns, so that its misses fit one packet.
const PAGED_ROWS: usize = 16;

/// A target's pixels, row by row.
pub struct Buffers {
    pub color: Vec<u32>,
    pub depth: Vec<u32>,
    /// Depth and stencil are read back too. If not, they stay as they were.
    pub keep_depth: bool,
}

/// Is shown runs of colours as they become known, each with its offset in the target.
pub type Arrived<'a> = &'a mut dyn FnMut(usize, &[u32]);

/// What a primitive may cover of a tile.
struct Part<'a> {
    primitive: &'a Primitive,
    area: Area,
    /// The pages that it is known to need, beside those of whole textures.
    pages: Vec<PageOf>,
    surveyed: bool,
}

struct Tile<'a> {
    area: Area,
    parts: Vec<Part<'a>>,
    /// It has been sent before, so its fragments are in the statistics.
    counted: bool,
    /// Its pixels are in the buffers.
    finished: bool,
}

/// What the survey and the picture share.
struct Pass<'a> {
    target: Target,
    textures: &'a [&'a BoardTexture],
    states: &'a [State<'a>],
    cache: Cache<'a>,
}

/// Files the primitives under tiles, and draws those. Any other tile stays as it is in the buffers.
pub fn draw(
    board: &mut Board<impl Transport>,
    target: Target,
    draws: &[PreparedDraw],
    primitives: &[Primitive],
    buffers: &mut Buffers,
    arrived: Arrived,
) -> Result<()> {
    let (mut textures, mut known) = (Vec::new(), HashMap::new());
    let mut states = Vec::new();
    for draw in draws {
        states.push(State::new(&draw.pixel_state, |held| {
            let shape = (held.texture.format(), held.texture.width(), held.texture.height());
            *known.entry((&held.blob, shape)).or_insert_with(|| {
                textures.push(held);
                textures.len() - 1
            })
        })?);
    }

    let mut tiles = BTreeMap::new();
    for primitive in primitives {
        let state = &states[primitive.draw];
        let paged = state.picture.turns.iter().filter(|turn| turn.paged).count();
        let rows = (PAGED_ROWS / paged.next_power_of_two()).min(TILE_HEIGHT);
        for area in primitive.area.cut([TILE_WIDTH, rows]) {
            let (x, y) = area.first();
            let (left, top) = (x - x % TILE_WIDTH, y - y % TILE_HEIGHT);
            let ends = |first: usize, size: usize, limit: u32| [first, (first + size).min(limit as usize) - 1];
            let whole = Area([ends(left, TILE_WIDTH, target.width), ends(top, TILE_HEIGHT, target.height)]);
            let empty = Tile { area: whole, parts: Vec::new(), counted: false, finished: false };
            let tile = tiles.entry((top, left)).or_insert(empty);
            tile.parts.push(Part { primitive, area, pages: Vec::new(), surveyed: state.survey.is_none() });
        }
    }

    let mut tiles = Vec::from_iter(tiles.into_values());
    let mut pass = Pass { target, textures: &textures, states: &states, cache: Cache::new(&textures) };
    [Store::Cache, Store::Data].into_iter().for_each(|store| board.forget(store));
    board.fill(Store::Cache, 0..wire::SLOTS, 0)?;
    while !tiles.is_empty() {
        while survey::run(board, &mut pass, &mut tiles)? {}
        picture::run(board, &mut pass, &mut tiles, buffers, arrived)?;
        tiles.retain(|tile| !tile.finished);
        tiles.iter_mut().try_for_each(|tile| pass.cut_crowded(tile))?;
    }
    Ok(())
}

impl<'a> Pass<'a> {
    /// Sends a part to be drawn. If some texture is paged, its misses come back.
    fn send(&mut self, board: &mut Board<impl Transport>, mode: &Mode, part: &Part) -> Result<Option<Ticket>> {
        mode.load(board, &mut self.cache, part.primitive)?;
        if !mode.turns.is_empty() {
            let extra = part.pages.iter().filter(|page| !mode.whole.contains(page));
            self.cache.hold(board, &Vec::from_iter(mode.whole.iter().chain(extra).copied()))?;
        }
        let ((x, y), (left, top)) = (part.area.first(), part.primitive.area.first());
        let (bounds, skip_x, skip_y) = (part.area.bounds(), (x - left).into(), (y - top).into());
        let word = wire::Part { bounds, skip_x, skip_y }.pack() as i64;
        if mode.turns.iter().any(|turn| turn.paged) {
            board.fill(Store::Cache, MISS_TABLE..MISS_TABLE + REMEMBERED_MISSES, 0)?;
            return board.start(Verb::Ask, Store::Part, word).map(Some);
        }
        board.start(Verb::Write, Store::Part, word).map(|_| None)
    }

    /// Notes a part's misses, and says whether it had any.
    fn learn(&self, mode: &Mode, part: &mut Part, reply: &[u8]) -> Result<bool> {
        let misses: Vec<Miss> = reply[..reply.len().saturating_sub(1)].chunks_exact(4).map(unpack).collect();
        let real = |&(texture, page): &PageOf| pages::exists(&self.textures[texture].texture, page);
        let (mut pages, complete) = (mode.trusted(&misses))
            .filter(|(pages, _)| {
                pages.iter().all(|page| real(page) && !part.pages.contains(page) && !mode.whole.contains(page))
            })
            .ok_or_else(|| nonsense("list of missing pages"))?;
        pages.sort_by_key(|&(texture, page)| (texture, page.word()));
        pages.dedup();
        part.pages.extend(pages);
        part.surveyed = complete;
        Ok(!misses.is_empty())
    }

    /// Cuts up the parts whose pages do not fit the cache.
    fn cut_crowded(&self, tile: &mut Tile<'a>) -> Result<()> {
        for part in std::mem::take(&mut tile.parts) {
            let room = CAPACITY - self.states[part.primitive.draw].picture.whole.len();
            if part.pages.len() <= room {
                tile.parts.push(part);
                continue;
            }
            if part.area.size() == [1, 1] {
                return Err(Error::Limit {
                    what: "the texture pages that one pixel reads",
                    found: part.pages.len(),
                    limit: room,
                });
            }
            // Pieces share pages, so aim well below the room that there is.
            let (mut cell, wanted) = ([TILE_WIDTH, TILE_HEIGHT], (3 * part.pages.len()).div_ceil(2 * room));
            while part.area.cut(cell).count() < wanted && cell != [1, 1] {
                cell[usize::from(cell[1] > cell[0])] /= 2;
            }
            tile.parts.extend(part.area.cut(cell).map(|area| Part {
                area,
                pages: Vec::new(),
                surveyed: false,
                ..part
            }));
        }
        Ok(())
    }
}
