//! Opens a glTF or GLB file: its checked document, its buffers and its images.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbaImage;

use super::document;
use crate::error::Locate;
use crate::limits::check_file_size;
use crate::{Error, Result, disk};

/// A checked document, and the data that it refers to.
pub struct Asset<'a> {
    pub document: gltf::Document,
    buffers: Vec<Vec<u8>>,
    folder: &'a Path,
}

impl<'a> Asset<'a> {
    pub fn open(bytes: &[u8], folder: &'a Path) -> Result<Self> {
        let (json, binary) = if bytes.starts_with(b"glTF") {
            split_glb(bytes).ok_or_else(|| Error::input("the GLB file is cut short"))?
        } else {
            (bytes, &[][..])
        };
        let document = document::parse(&disk::text(json))?;
        let mut total = 0;
        let mut load = |buffer: &gltf::Buffer| {
            let bytes = match buffer.source() {
                gltf::buffer::Source::Bin => binary.to_vec(),
                gltf::buffer::Source::Uri(uri) => fetch(uri, folder)?,
            };
            total += bytes.len() as u64;
            check_file_size(total).map(|()| bytes)
        };
        let buffers = document.buffers().map(|buffer| load(&buffer).at(format_args!("buffers[{}]", buffer.index())));
        let buffers = buffers.collect::<Result<_>>()?;
        Ok(Self { document, buffers, folder })
    }

    pub fn view(&self, view: &gltf::buffer::View) -> Result<&[u8]> {
        let buffer = &self.buffers[view.buffer().index()];
        buffer.get(view.offset()..).and_then(|rest| rest.get(..view.length())).ok_or_else(|| {
            Error::input(format!("it reaches beyond its buffer's {} bytes, as in a file cut short", buffer.len()))
                .at(format_args!("bufferViews[{}]", view.index()))
        })
    }

    /// Where the buffers and images that are not embedded should be.
    pub fn files(&self) -> Vec<PathBuf> {
        let json = self.document.as_json();
        let uris = json.buffers.iter().map(|buffer| &buffer.uri).chain(json.images.iter().map(|image| &image.uri));
        let uris = uris.flatten();
        uris.filter(|uri| !uri.starts_with("data:")).map(|uri| path_of(uri, self.folder)).collect()
    }

    pub fn image(&self, index: usize) -> Result<RgbaImage> {
        let image = &self.document.as_json().images[index];
        let view = image.buffer_view.and_then(|view| self.document.views().nth(view.value()));
        let decoded = match (view, &image.uri) {
            (Some(view), _) => self.view(&view).and_then(|bytes| disk::decode_image(bytes, None)),
            (None, Some(uri)) => fetch(uri, self.folder).and_then(|bytes| disk::decode_image(&bytes, None)),
            (None, None) => Err(Error::input("it has no data")),
        };
        decoded.at(format_args!("images[{index}]"))
    }
}

/// The JSON and the binary data of a GLB file. Version 2 puts a chunk header between them.
fn split_glb(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let word = |offset: usize| Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize);
    let (json, rest) = bytes.get(20..)?.split_at_checked(word(12)?)?;
    Some((json, if word(4)? == 1 { rest } else { rest.get(8..).unwrap_or_default() }))
}

/// The bytes of a `data:` URI, or of a file.
fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.split_once(";base64,").filter(|_| uri.starts_with("data:")) {
        return BASE64_STANDARD.decode(data).map_err(|cause| Error::input(format!("its data is not base64: {cause}")));
    }
    if ["http://", "https://"].iter().any(|scheme| uri.starts_with(scheme)) {
        return Err(Error::input(format!("{uri} is on a network, and hal6 reads only files")));
    }
    disk::read(&path_of(uri, folder))
}

fn path_of(uri: &str, folder: &Path) -> PathBuf {
    disk::locate(folder, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
}
