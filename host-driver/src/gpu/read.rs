//! Reads a rectangle of a finished buffer, wherever that is kept.

use hal6_api::{Color, Rect, Result, Target};
use hal6_protocol::command;

use super::frame::Contents;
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

/// The colours of a rectangle of a packed buffer, which has no alpha.
pub fn packed(link: &mut Link<impl Transport>, address: u32, layout: command::Frame, rect: Rect) -> Result<Vec<u32>> {
    let (first_group, stride) = (rect.x / 4, layout.row_words());
    let length = 3 * ((rect.x + rect.width).div_ceil(4) - first_group) as usize;
    let mut words = vec![0; length * rect.height as usize];
    let take = |offset: usize, run: &[u32]| words[offset..][..run.len()].copy_from_slice(run);
    link.read_rows(address + rect.y * stride + 3 * first_group, [length, rect.height as usize], stride as usize, take)?;

    let group =
        |&[a, b, c]: &[u32; 3]| [a, b, c, a >> 24 | b >> 24 << 8 | c >> 24 << 16].map(|rgb| rgb | Color::BLACK.0);
    let rows = words.chunks(length).map(|row| row.as_chunks().0.iter().flat_map(group));
    Ok(rows.flat_map(|row| row.skip(rect.x as usize % 4).take(rect.width as usize)).collect())
}
