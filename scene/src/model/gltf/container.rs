//! Opens a glTF or GLB file: its checked document, its buffers and its images.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use hal6_api::Texture;
use image::ImageFormat;

use super::document;
use crate::error::Locate;
use crate::finder::Finder;
use crate::limits::{Budget, check_file_size};
use crate::model::mipmap;
use crate::{Error, Result, disk};

/// A checked document, and the data that it refers to.
pub struct Asset<'a> {
    pub document: gltf::Document,
    buffers: Vec<Vec<u8>>,
    folder: &'a Path,
    finder: Finder,
}

impl<'a> Asset<'a> {
    pub fn open(bytes: &[u8], folder: &'a Path) -> Result<Self> {
        let (json, binary) = if bytes.starts_with(b"glTF") {
            split_glb(bytes).ok_or_else(|| Error::input("the GLB file is cut short"))?
        } else {
            (bytes, &[][..])
        };
        let document = document::parse(&disk::text(json))?;
        Budget::default().add_named_files(document.buffers().len() + document.images().len())?;
        let mut asset = Self { document, buffers: Vec::new(), folder, finder: Finder::default() };
        let mut total = 0;
        let mut load = |buffer: &gltf::Buffer| {
            let bytes = match buffer.source() {
                gltf::buffer::Source::Bin => binary.to_vec(),
                gltf::buffer::Source::Uri(uri) => match asset.source(uri)? {
                    Source::Embedded(bytes) => bytes,
                    Source::File(path) => disk::read(&path)?,
                },
            };
            total += bytes.len() as u64;
            check_file_size(total).map(|()| bytes)
        };
        let buffers =
            asset.document.buffers().map(|buffer| load(&buffer).at(format_args!("buffers[{}]", buffer.index())));
        asset.buffers = buffers.collect::<Result<_>>()?;
        Ok(asset)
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
        uris.filter(|uri| !uri.starts_with("data:")).map(|uri| self.path_of(uri)).collect()
    }

    /// The texture that one of the document's images makes.
    pub fn texture(&self, index: usize) -> Result<Texture> {
        let image = &self.document.as_json().images[index];
        let view = image.buffer_view.and_then(|view| self.document.views().nth(view.value()));
        // Of the formats that are read, only TGA cannot be told from its first bytes.
        let embedded = |bytes: &[u8]| mipmap::decode(bytes, Some(ImageFormat::Tga));
        match (view, &image.uri) {
            (Some(view), _) => embedded(self.view(&view)?),
            (None, Some(uri)) => match self.source(uri)? {
                Source::Embedded(bytes) => embedded(&bytes),
                Source::File(path) => mipmap::read(&path),
            },
            (None, None) => Err(Error::input("it has no data")),
        }
    }

    fn source(&self, uri: &str) -> Result<Source> {
        if let Some((_, data)) = uri.split_once(";base64,").filter(|_| uri.starts_with("data:")) {
            let bytes = BASE64_STANDARD.decode(data).map(Source::Embedded);
            return bytes.map_err(|cause| Error::input(format!("its data is not base64: {cause}")));
        }
        if ["http://", "https://"].iter().any(|scheme| uri.starts_with(scheme)) {
            return Err(Error::input(format!("{uri} is on a network, and hal6 reads only files")));
        }
        Ok(Source::File(self.path_of(uri)))
    }

    /// Some exporters do not escape a `%` in a name.
    fn path_of(&self, uri: &str) -> PathBuf {
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        self.finder.search(self.folder, &[&name, uri]).unwrap_or_else(|| self.finder.locate(self.folder, &name))
    }
}

/// What a URI stands for.
enum Source {
    Embedded(Vec<u8>),
    File(PathBuf),
}

/// The JSON and the binary data of a GLB file. Version 2 puts a chunk header between them.
fn split_glb(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let word = |offset: usize| Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize);
    let (json, rest) = bytes.get(20..)?.split_at_checked(word(12)?)?;
    Some((json, if word(4)? == 1 { rest } else { rest.get(8..).unwrap_or_default() }))
}
