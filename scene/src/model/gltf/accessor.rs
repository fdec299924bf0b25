//! Reads an accessor of any component type, and checks every range on the way.
//!
//! The `gltf` crate's own readers trust the file's types, counts and strides, and panic on bad ones.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;
use gltf::buffer::View;
use hal6_api::glam::DVec4;

use super::container::Asset;
use crate::limits::Budget;
use crate::{Error, Result};

/// Opens each of an asset's accessors once, however many primitives share it.
pub struct Accessors<'a> {
    pub asset: &'a Asset<'a>,
    opened: HashMap<usize, Rc<Elements<'a>>>,
    /// The indices of sparse elements.
    budget: Budget,
}

impl<'a> Accessors<'a> {
    pub fn new(asset: &'a Asset<'a>) -> Self {
        Self { asset, opened: HashMap::new(), budget: Budget::default() }
    }

    /// The elements of an accessor, which must have at least so many components.
    pub fn open(&mut self, accessor: gltf::Accessor<'a>, components: usize) -> Result<Rc<Elements<'a>>> {
        let (index, found) = (accessor.index(), accessor.dimensions().multiplicity());
        let blame = |error: Error| error.at(format_args!("accessors[{index}]"));
        if found < components {
            return Err(blame(Error::input(format!("its elements need {components} components, not {found}"))));
        }
        Ok(Rc::clone(match self.opened.entry(index) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(Elements::open(self.asset, accessor, &mut self.budget).map_err(blame)?.into())
            }
        }))
    }
}

/// An accessor's elements. Each is decoded when it is asked for, since many primitives may take a
/// few each of one long accessor.
pub struct Elements<'a> {
    accessor: gltf::Accessor<'a>,
    /// Without a view, all but the sparse elements are zero.
    dense: Option<Run<'a>>,
    sparse: HashMap<usize, &'a [u8]>,
}

impl<'a> Elements<'a> {
    fn open(asset: &'a Asset, accessor: gltf::Accessor<'a>, budget: &mut Budget) -> Result<Self> {
        let (count, size) = (accessor.count(), accessor.size());
        let dense = accessor.view().map(|view| Run::new(asset, &view, accessor.offset(), count, size)).transpose()?;
        let mut sparse = HashMap::new();
        if let Some(changes) = accessor.sparse() {
            let (indices, values) = (changes.indices(), changes.values());
            let index_size = IndexType::size(&indices.index_type());
            let indices = Run::new(asset, &indices.view(), indices.offset(), changes.count(), index_size)?;
            let values = Run::new(asset, &values.view(), values.offset(), changes.count(), size)?;
            budget.add_geometry(0, changes.count())?;
            sparse.extend((0..changes.count()).map(|n| (unsigned(indices.get(n)) as usize, values.get(n))));
        }
        if sparse.keys().any(|&index| index >= count) {
            return Err(Error::input("a sparse index is out of range"));
        }
        Ok(Self { accessor, dense, sparse })
    }

    pub fn count(&self) -> usize {
        self.accessor.count()
    }

    /// The components of an element below [`Self::count`].
    pub fn components(&self, index: usize) -> impl Iterator<Item = f64> {
        let kind = self.accessor.data_type();
        let bytes = self.sparse.get(&index).copied().or_else(|| self.dense.as_ref().map(|run| run.get(index)));
        (0..self.accessor.dimensions().multiplicity()).map(move |n| {
            let bits = bytes.map_or(0, |bytes| unsigned(&bytes[n * kind.size()..][..kind.size()]));
            let (number, full_scale) = component(kind, bits);
            if self.accessor.normalized() { number / full_scale } else { number }
        })
    }

    /// An element as a vertex attribute. Components that it lacks are those of (0, 0, 0, 1).
    pub fn vector(&self, index: usize) -> DVec4 {
        let mut vector = DVec4::W;
        self.components(index).take(4).enumerate().for_each(|(axis, number)| vector[axis] = number);
        vector
    }

    /// All the elements, as indices.
    pub fn indices(&self) -> Result<Vec<u32>> {
        let (accessor, kind) = (&self.accessor, self.accessor.data_type());
        let is_unsigned = matches!(kind, DataType::U8 | DataType::U16 | DataType::U32) && !accessor.normalized();
        if !is_unsigned || accessor.size() != kind.size() {
            return Err(Error::input("its indices are not unsigned integers"));
        }
        Budget::default().add_geometry(0, self.count())?;
        Ok((0..self.count()).map(|index| self.vector(index).x as u32).collect())
    }
}

/// Elements that are known to lie inside their view.
struct Run<'a> {
    bytes: &'a [u8],
    stride: usize,
    size: usize,
}

impl<'a> Run<'a> {
    fn new(asset: &'a Asset, view: &View, offset: usize, count: usize, size: usize) -> Result<Self> {
        let (bytes, stride) = (asset.view(view)?.get(offset..).unwrap_or_default(), view.stride().unwrap_or(size));
        if bytes.windows(size).len().div_ceil(stride.max(1)) < count {
            return Err(Error::input(format!("its {count} elements reach beyond bufferViews[{}]", view.index())));
        }
        Ok(Self { bytes, stride, size })
    }

    fn get(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..][..self.size]
    }
}

fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

/// A component, and the value that stands for 1 if it is normalised.
fn component(kind: DataType, bits: u32) -> (f64, f64) {
    match kind {
        DataType::I8 => ((bits as i8).into(), i8::MAX.into()),
        DataType::U8 => (bits.into(), u8::MAX.into()),
        DataType::I16 => ((bits as i16).into(), i16::MAX.into()),
        DataType::U16 => (bits.into(), u16::MAX.into()),
        DataType::U32 => (bits.into(), u32::MAX.into()),
        DataType::F32 => (f32::from_bits(bits).into(), 1.0),
    }
}
