//! Puts a pass's command [`List`] in the board's memory, and calls it.
//!
//! On the UART, the words that change with the camera take longer to send than their draws take to bin. So the list is
//! called in sections, and each section's words are sent while the section before runs.

use hal6_api::Result;

use super::list::{self, List};
use super::memory::Patch;
use super::{Board, BoardError};
use crate::Transport;
use crate::blob::Blob;

/// The draws in a section. Their camera words just fit in one `WriteMemory`.
const SECTION_DRAWS: usize = 25;

/// The table of segments of a list that is on the board, but for a patch.
pub struct Table {
    address: u32,
    /// For each section, where it ends in the table and in the camera's words.
    ends: Vec<(usize, usize)>,
    /// The changes to the camera's words that are yet to be sent.
    patch: Option<Patch>,
}

impl Table {
    /// Gives the patch, which must still be sent though the list is not called.
    pub fn abandon(&mut self) -> Option<Patch> {
        self.patch.take()
    }
}

impl<T: Transport> Board<T> {
    pub(super) fn upload_list(&mut self, mut list: List) -> Result<Table, BoardError> {
        let [camera, earlier_tables] = self.lists[self.passes].clone();
        let camera = Blob::after(list.camera, camera);
        let camera_address = self.make_resident(&camera)?;
        let (mut table, mut ends) = (Vec::new(), Vec::new());
        for section in list.entries.chunks_mut(SECTION_DRAWS) {
            for entry in section.iter_mut() {
                table.extend(entry.camera.iter().flat_map(|words| list::segments(camera_address, words.clone())));
                let fixed = Blob::new(std::mem::take(&mut entry.fixed));
                table.extend(list::segments(self.make_resident(&fixed)?, 0..fixed.words().len()));
            }
            ends.extend(section.last().map(|entry| (table.len(), entry.camera[1].end)));
        }
        let table = Blob::after(table, earlier_tables);
        self.lists[self.passes] = [camera.history(), table.history()];
        let address = self.make_resident(&table)?;

        // The sets of factors that follow the draws' own words are shared, so those are sent first.
        let own_words = ends.last().map_or(0, |&(_, end)| end);
        let patch = self.patches.iter_mut().find(|patch| patch.address == camera_address);
        let patch = patch.filter(|_| ends.len() > 1).and_then(|patch| patch.take_before(own_words));
        Ok(Table { address, ends, patch })
    }

    /// Runs the list. A section that has not changed is called together with the one before.
    pub(super) fn call(&mut self, Table { address, ends, mut patch }: Table) -> Result<()> {
        let mut uncalled = 0..0;
        for (table_end, camera_end) in ends {
            if let Some(changes) = patch.as_mut().and_then(|patch| patch.take_before(camera_end)) {
                if !uncalled.is_empty() {
                    self.link.call(address + uncalled.start as u32, uncalled.len())?;
                }
                self.send_patches(vec![changes])?;
                uncalled.start = uncalled.end;
            }
            uncalled.end = table_end;
        }
        self.link.call(address + uncalled.start as u32, uncalled.len())
    }
}
