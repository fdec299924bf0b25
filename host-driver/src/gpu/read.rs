//! Reads a rectangle of a finished buffer, wherever that is kept.

use hal6_api::{Color, Rect, Result, Target};
use hal6_protocol::extended::DisplayFrame;

use super::frame::{Contents, widen};
use crate::Transport;
use crate::compact::Arrived;
use crate::link::Link;

/// Gives `take` each run of a rectangle's words as it comes, with its offset in the rectangle.
pub fn words(
    link: &mut Link<impl Transport>,
    contents: &Contents,
    target: Target,
    rect: Rect,
    take: Arrived,
) -> Result<()> {
    let [x, y, width, height, stride] = [rect.x, rect.y, rect.width, rect.height, target.width].map(|n| n as usize);
    let first = y * stride + x;
    match contents {
        Contents::OnBoard(block) => link.read_rows(block.address + first as u32, [width, height], stride, take)?,
        Contents::Uniform(word) => take(0, &vec![*word; width * height]),
        Contents::OnHost(words) => {
            take(0, &Vec::from_iter(words[first..].chunks(stride).take(height).flat_map(|row| &row[..width]).copied()));
        }
    }
    Ok(())
}

/// The colours of a rectangle of a packed or 16-bit buffer, which has no alpha.
pub fn packed(link: &mut Link<impl Transport>, address: u32, layout: DisplayFrame, rect: Rect) -> Result<Vec<u32>> {
    if layout.rgb565 {
        groups(link, address, layout, rect, |&[word]| [word as u16, (word >> 16) as u16].map(widen_565))
    } else {
        groups(link, address, layout, rect, |&[a, b, c]| [a, b, c, a >> 24 | b >> 24 << 8 | c >> 24 << 16])
    }
}

fn widen_565(pixel: u16) -> u32 {
    let [r, g, b] = [pixel >> 11, pixel >> 5 & 63, pixel & 31].map(|code| code as u8);
    Color::rgb(widen(r, 5), widen(g, 6), widen(b, 5)).0
}

/// Reads a rectangle of a buffer whose rows are groups of so many words and pixels.
fn groups<const WORDS: usize, const PIXELS: usize>(
    link: &mut Link<impl Transport>,
    address: u32,
    layout: DisplayFrame,
    rect: Rect,
    unpack: impl Fn(&[u32; WORDS]) -> [u32; PIXELS],
) -> Result<Vec<u32>> {
    let [x, y, width, height, stride] =
        [rect.x, rect.y, rect.width, rect.height, layout.row_words()].map(|n| n as usize);
    let length = WORDS * ((x + width).div_ceil(PIXELS) - x / PIXELS);
    let mut words = vec![0; length * height];
    let take = |offset: usize, run: &[u32]| words[offset..][..run.len()].copy_from_slice(run);
    link.read_rows(address + (y * stride + x / PIXELS * WORDS) as u32, [length, height], stride, take)?;

    let rows = words.chunks(length).map(|row| row.as_chunks().0.iter().flat_map(&unpack));
    Ok(rows.flat_map(|row| row.skip(x % PIXELS).take(width)).map(|rgb| rgb | Color::BLACK.0).collect())
}
