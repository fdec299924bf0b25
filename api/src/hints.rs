//! Quality hints, such as antialiasing. hal6 accepts and ignores them, as a card without the capability does.

use crate::{Antialias, Change, MagFilter, MinFilter, RenderState, StageState};

/// The ignored quality hints that a program has set, each listed once.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct IgnoredHints(Vec<String>);

impl IgnoredHints {
    /// Notes a change of state, if it is such a hint.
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
