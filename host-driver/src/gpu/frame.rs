//! A target's pixels: what its tiles start from, and the draws that have been deferred since.
//!
//! Storing depth costs as much as storing colour, and most frames never look at it again. So a
//! frame keeps its draws, stores only colour, and is drawn again if its depth is wanted after all.
//! In the same way a frame that is only presented is packed, without its alpha: in 24 bits a pixel, or in 16 if the
//! target has no more.

use std::sync::Arc;

use hal6_api::{Clear, Color, DepthBuffer, DepthStencil, Result, State, Target, TargetFormat};
use hal6_protocol::command;
use hal6_protocol::extended::DisplayFrame;

use super::profile::Profile;
use crate::Transport;
use crate::compact::{self, Arrived, Buffers};
use crate::convert::{PreparedDraw, depth_code};
use crate::heap::Block;
use crate::wide::{Board, BoardError, Pass};

/// The most draws that are deferred.
const MOST_DRAWS: usize = 8192;

/// The most words of superseded textures and vertices that those draws may hold on to: 128 MB.
const MOST_HELD_WORDS: usize = 1 << 25;

/// The contents of a colour or depth buffer: one word in every pixel, or pixels on the board or on the host.
#[derive(Clone)]
pub enum Contents {
    Uniform(u32),
    /// In the wide profile's memory.
    OnBoard(Arc<Block>),
    /// In the host's memory, for the compact profile.
    OnHost(Arc<[u32]>),
}

impl Contents {
    /// Whether tiles load it, and the word for its register.
    fn source(&self) -> (bool, u32) {
        match self {
            Self::Uniform(word) => (false, *word),
            Self::OnBoard(block) => (true, block.address),
            Self::OnHost(_) => unreachable!("only the compact profile's pixels are on the host"),
        }
    }

    /// Its words, of which there are `count`.
    fn on_host(&self, count: usize) -> Vec<u32> {
        match self {
            Self::Uniform(word) => vec![*word; count],
            Self::OnHost(words) => words.to_vec(),
            Self::OnBoard(_) => unreachable!("only the wide profile's pixels are on the board"),
        }
    }
}

pub struct Frame {
    target: Target,
    color: Contents,
    depth: Contents,
    draws: Vec<PreparedDraw>,
    /// The colours after the first so many draws.
    rendered: Option<(Contents, usize)>,
    /// The draws have been rendered packed, for the screen; and that buffer and its layout, if there has been no draw since.
    presented: bool,
    packed: Option<(Arc<Block>, DisplayFrame)>,
    /// A frame has been shown unpacked without vertical sync. Later ones are too, since a change blanks the screen.
    stays_unpacked: bool,
    /// The program has drawn more after reading this frame back, and so is likely to again.
    draws_after_read: bool,
    /// The words of resources that may live on only in `draws`.
    held_words: usize,
    /// What is known to be the same in every pixel, after all the draws.
    uniform: Clear,
}

/// Widens a channel of 4 to 8 bits to 8, by bit replication.
pub fn widen(code: u8, bits: u32) -> u8 {
    code << (8 - bits) | code >> (2 * bits - 8)
}

/// A colour as a target holds it.
fn stored(color: Color, format: TargetFormat) -> u32 {
    let [r, g, b, _] = color.to_rgba();
    let narrow = |channel: u8, bits: u32| widen(((u32::from(channel) * ((1 << bits) - 1) + 127) / 255) as u8, bits);
    match format {
        TargetFormat::A8R8G8B8 => color.0,
        TargetFormat::X8R8G8B8 => Color::rgb(r, g, b).0,
        TargetFormat::R5G6B5 => Color::rgb(narrow(r, 5), narrow(g, 6), narrow(b, 5)).0,
    }
}

fn depth_word(z: f32, stencil: u8) -> Contents {
    Contents::Uniform(u32::from(stencil) << 24 | depth_code(z))
}

/// A word of the depth buffer.
pub fn depth_stencil(word: u32) -> DepthStencil {
    DepthStencil { depth: word & DepthStencil::FARTHEST, stencil: (word >> 24) as u8 }
}

impl Frame {
    pub fn new(target: Target) -> Self {
        let (color, depth) = (Contents::Uniform(stored(Color(0), target.format)), depth_word(1.0, 0));
        Self {
            target,
            color,
            depth,
            draws: Vec::new(),
            rendered: None,
            presented: false,
            packed: None,
            stays_unpacked: false,
            draws_after_read: false,
            held_words: 0,
            uniform: Clear::all(Color(0)),
        }
    }

    /// The words of one buffer.
    pub fn words(&self) -> usize {
        (self.target.width * self.target.height) as usize
    }

    /// Whether any draws have been deferred, or are kept in case their depth is wanted.
    pub fn has_draws(&self) -> bool {
        !self.draws.is_empty()
    }

    /// Notes so many words of a resource that only the draws may still need.
    pub fn hold(&mut self, words: usize) {
        self.held_words += if self.draws.is_empty() { 0 } else { words };
    }

    /// Defers a draw that was made with this state.
    pub fn push(&mut self, board: &mut Profile<impl Transport>, draw: PreparedDraw, state: &State) -> Result<()> {
        if self.draws.len() >= MOST_DRAWS || self.held_words > MOST_HELD_WORDS {
            self.depth(board)?;
        }
        self.draws.push(draw);
        (self.packed, self.uniform.color) = (None, None);
        self.uniform.z.take_if(|_| state.z_enable != DepthBuffer::Off && state.z_write_enable);
        self.uniform.stencil.take_if(|_| state.stencil.enable);
        Ok(())
    }

    /// Clears the whole target. If that leaves nothing of the draws, tiles just start from its
    /// values; else it calls `draw`, which is to push a rectangle.
    pub fn clear(&mut self, clear: Clear, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = self.uniform;
        let after = Clear {
            color: clear.color.or(before.color),
            z: clear.z.or(before.z),
            stencil: clear.stencil.or(before.stencil),
        };
        let finished = self.rendered.clone().filter(|&(_, draws)| draws == self.draws.len());
        let color = (after.color.map(|color| Contents::Uniform(stored(color, self.target.format))))
            .or(finished.map(|(contents, _)| contents));
        match (color, after.z, after.stencil) {
            (Some(color), Some(z), Some(stencil)) => {
                (self.color, self.depth, self.rendered) = (color, depth_word(z, stencil), None);
                self.draws.clear();
                (self.presented, self.packed, self.held_words) = (false, None, 0);
            }
            _ => draw(self)?,
        }
        self.uniform = after;
        Ok(())
    }

    /// Finishes drawing, and shows the colours if the board has a screen.
    pub fn present(&mut self, board: &mut Profile<impl Transport>) -> Result<()> {
        // A program that draws over its last picture needs that picture unpacked, with its alpha.
        let fresh = !self.presented && self.rendered.is_none() && matches!(self.color, Contents::Uniform(_));
        if fresh
            && !self.stays_unpacked
            && let Profile::Wide(board) = board
        {
            self.presented = true;
            let layout = self.packed_layout(board.link.shows_rgb565());
            self.packed = self.in_one_pass(board, layout, true)?.map(|block| (block, layout));
            if self.packed.is_some() {
                return Ok(());
            }
        }
        match board {
            Profile::Wide(board) if self.packed.is_some() => {
                self.packed.iter().try_for_each(|(block, layout)| board.show(block, *layout))
            }
            Profile::Wide(wide) => {
                self.stays_unpacked = !wide.presentation.vsync;
                self.finish(board, true, &mut |_, _| {}).map(drop)
            }
            Profile::Compact(..) => self.color(board, &mut |_, _| {}).and_then(|_| board.link_mut().end_frame()),
        }
    }

    /// The address and the layout of the packed colours, if they are all that the target holds.
    pub fn opaque_screen(&self) -> Option<(u32, DisplayFrame)> {
        let (block, layout) = self.packed.as_ref().filter(|_| !self.target.format.has_alpha())?;
        Some((block.address, *layout))
    }

    /// Finishes drawing, and gives the colour buffer. The compact profile's tiles are shown to `arrived` meanwhile.
    pub fn color(&mut self, board: &mut Profile<impl Transport>, arrived: Arrived) -> Result<Contents> {
        self.finish(board, false, arrived)
    }

    /// The same, where more draws may follow. If they did before, depth is kept, so that none is drawn twice.
    pub fn color_in_mid_frame(&mut self, board: &mut Profile<impl Transport>) -> Result<Contents> {
        if self.draws_after_read && self.rendered.is_none() {
            self.commit(board, false, &mut |_, _| {})?;
        }
        self.color(board, &mut |_, _| {})
    }

    /// Finishes drawing, and gives the colour buffer, which the last pass may also `show`.
    fn finish(&mut self, board: &mut Profile<impl Transport>, show: bool, arrived: Arrived) -> Result<Contents> {
        match &self.rendered {
            Some((contents, draws)) if *draws == self.draws.len() => {
                if let (true, Contents::OnBoard(block), Profile::Wide(board)) = (show, contents, board) {
                    board.show(block, self.extent())?;
                }
                return Ok(contents.clone());
            }
            // A program that draws more after reading a picture may do so many times.
            Some(_) => self.draws_after_read = true,
            None => {
                if let Some(contents) = self.color_alone(board, show, arrived)? {
                    return Ok(self.rendered.insert((contents, self.draws.len())).0.clone());
                }
            }
        }
        self.commit(board, show, arrived)?;
        Ok(self.color.clone())
    }

    /// Finishes drawing, and gives the depth and stencil buffer.
    pub fn depth(&mut self, board: &mut Profile<impl Transport>) -> Result<Contents> {
        if !self.draws.is_empty() || matches!(self.depth, Contents::Uniform(_)) {
            self.commit(board, false, &mut |_, _| {})?;
        }
        Ok(self.depth.clone())
    }

    /// The colours after all the draws, if one pass can draw them.
    fn color_alone(
        &self,
        board: &mut Profile<impl Transport>,
        show: bool,
        arrived: Arrived,
    ) -> Result<Option<Contents>> {
        match board {
            Profile::Compact(board, _) => Ok(Some(Contents::OnHost(self.replay(board, false, arrived)?.color.into()))),
            Profile::Wide(board) => Ok(self.in_one_pass(board, self.extent(), show)?.map(Contents::OnBoard)),
        }
    }

    /// Draws into a new colour buffer, unless the board has no room for all that takes.
    fn in_one_pass(
        &self,
        board: &mut Board<impl Transport>,
        layout: DisplayFrame,
        show: bool,
    ) -> Result<Option<Arc<Block>>> {
        let attempt = board.allocate((layout.row_words() * self.target.height) as usize).map(Arc::new);
        let attempt = attempt.and_then(|block| {
            board.with_eviction(false, |board| board.render(&self.draws, &self.pass(layout, &block, None, show)))?;
            Ok(block)
        });
        match attempt {
            Ok(block) => Ok(Some(block)),
            Err(BoardError::Failed(error)) => Err(error),
            Err(BoardError::OutOfMemory) => Ok(None),
        }
    }

    /// Renders the draws into both colour and depth, and drops them.
    fn commit(&mut self, board: &mut Profile<impl Transport>, show: bool, arrived: Arrived) -> Result<()> {
        (self.rendered, self.packed) = (None, None);
        match board {
            Profile::Wide(board) => self.commit_in_passes(board, show)?,
            Profile::Compact(board, _) => {
                let Buffers { color, depth, .. } = self.replay(board, true, arrived)?;
                (self.color, self.depth) = (Contents::OnHost(color.into()), Contents::OnHost(depth.into()));
                self.draws.clear();
            }
        }
        (self.rendered, self.held_words) = (Some((self.color.clone(), 0)), 0);
        Ok(())
    }

    /// Has the compact profile draw on copies of the buffers.
    fn replay(
        &self,
        board: &mut compact::Board<impl Transport>,
        keep_depth: bool,
        arrived: Arrived,
    ) -> Result<Buffers> {
        let [color, depth] = [&self.color, &self.depth].map(|contents| contents.on_host(self.words()));
        let mut buffers = Buffers { color, depth, keep_depth };
        board.render(self.target, &self.draws, &mut buffers, arrived)?;
        Ok(buffers)
    }

    /// Takes as many passes as the board's memory needs.
    fn commit_in_passes(&mut self, board: &mut Board<impl Transport>, show: bool) -> Result<()> {
        // A buffer is drawn over, unless it is on the screen too.
        let words = self.words();
        let mut writable = |contents: &Contents| match contents {
            Contents::OnBoard(block) if Arc::strong_count(block) == 1 => Ok(block.clone()),
            _ => board.allocate(words).map(Arc::new),
        };
        let (color, depth) = (writable(&self.color)?, writable(&self.depth)?);

        let mut count = self.draws.len();
        loop {
            let pass = self.pass(self.extent(), &color, Some(&depth), show && count == self.draws.len());
            match board.with_eviction(count <= 1, |board| board.render(&self.draws[..count], &pass)) {
                Ok(()) => {
                    (self.color, self.depth) = (Contents::OnBoard(color.clone()), Contents::OnBoard(depth.clone()));
                    self.draws.drain(..count);
                    if self.draws.is_empty() {
                        return Ok(());
                    }
                    count = count.min(self.draws.len());
                }
                Err(BoardError::OutOfMemory) if count > 1 => count /= 2,
                Err(BoardError::OutOfMemory) => {
                    let halves = self.draws.first().and_then(PreparedDraw::halves).ok_or(BoardError::OutOfMemory)?;
                    self.draws.splice(..1, halves);
                }
                Err(BoardError::Failed(error)) => return Err(error),
            }
        }
    }

    /// The layout of a colour buffer with a word for each pixel.
    fn extent(&self) -> DisplayFrame {
        let (last_x, last_y) = ((self.target.width - 1).into(), (self.target.height - 1).into());
        DisplayFrame { frame: command::Frame { last_x, last_y, ..Default::default() }, ..Default::default() }
    }

    /// The smallest layout that the board can show.
    fn packed_layout(&self, shows_rgb565: bool) -> DisplayFrame {
        let mut layout = self.extent();
        layout.rgb565 = self.target.format == TargetFormat::R5G6B5 && shows_rgb565;
        layout.frame.packed = !layout.rgb565;
        layout
    }

    /// One pass over the tiles.
    fn pass<'a>(&self, layout: DisplayFrame, color: &'a Arc<Block>, depth: Option<&'a Block>, show: bool) -> Pass<'a> {
        let ((load_color, color_source), (load_depth, depth_source)) = (self.color.source(), self.depth.source());
        let frame = command::Frame { load_color, load_depth, store_depth: depth.is_some(), ..layout.frame };
        Pass { layout: DisplayFrame { frame, ..layout }, sources: [color_source, depth_source], color, depth, show }
    }
}
