//! Wishes for quality, which hal6 accepts and ignores, as a card without the capability does.

use crate::{Antialias, Change, MagFilter, MinFilter, RenderState, StageState};

/// The wishes that a program has made, each once.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct IgnoredWishes(Vec<String>);

impl IgnoredWishes {
    /// Notes a change of state, if it is such a wish.
    pub fn note(&mut self, change: &Change) {
        use {RenderState as R, StageState as S};
        let name = match *change {
            Change::Render(R::Antialias(mode)) if mode != Antialias::None => "ANTIALIAS".into(),
            Change::Render(R::EdgeAntialias(true)) => "EDGEANTIALIAS".into(),
            Change::Render(R::Anisotropy(2..)) => "ANISOTROPY".into(),
            Change::Render(R::TranslucentSortIndependent(true)) => "TRANSLUCENTSORTINDEPENDENT".into(),
            Change::Stage(_, S::MagFilter(filter)) if filter > MagFilter::Linear => format!("MAGFILTER {filter}"),
            Change::Stage(_, S::MinFilter(filter)) if filter > MinFilter::Linear => format!("MINFILTER {filter}"),
            Change::Stage(_, S::MaxAnisotropy(2..)) => "MAXANISOTROPY".into(),
            _ => return,
        };
        if !self.0.contains(&name) {
            self.0.push(name);
        }
    }

    /// One warning that names them all, if there are any.
    pub fn warning(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| format!("drawing without {}, which hal6 does not have", self.0.join(", ")))
    }
}
