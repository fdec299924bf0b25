//! A device's targets: the main one, any further ones, and which of them is selected.

use crate::{Error, HandleTable, Result, State, Target, TargetHandle, Viewport};

/// A target, with whatever a device keeps as its pixels.
#[derive(Clone, Debug)]
struct Held<P> {
    target: Target,
    /// Its viewport while another target is selected.
    viewport: Viewport,
    pixels: P,
}

impl<P> Held<P> {
    fn new(target: Target, pixels: P) -> Self {
        Self { target, viewport: Viewport::new(0, 0, target.width, target.height), pixels }
    }
}

/// The targets of a [`Device`](crate::Device) and its state, which describes the selected target.
/// Targets are taken as [checked](Target::validate).
#[derive(Clone, Debug)]
pub struct Targets<P> {
    main: Option<(State, Held<P>)>,
    further: HandleTable<TargetHandle, Held<P>>,
    selected: Option<TargetHandle>,
}

impl<P> Default for Targets<P> {
    fn default() -> Self {
        Self { main: None, further: HandleTable::default(), selected: None }
    }
}

impl<P> Targets<P> {
    /// Replaces the main target and selects it, with all state at its defaults.
    pub fn set_main(&mut self, target: Target, pixels: P) {
        self.keep_viewport();
        (self.main, self.selected) = (Some((State::new(target), Held::new(target, pixels))), None);
    }

    /// Adds a further target.
    pub fn create(&mut self, target: Target, pixels: P) -> TargetHandle {
        self.further.insert(Held::new(target, pixels))
    }

    /// Selects a further target, or the main one.
    pub fn select(&mut self, handle: Option<TargetHandle>) -> Result<()> {
        self.keep_viewport();
        let (state, main) = self.main.as_mut().ok_or(Error::NoTarget)?;
        let held = handle.map_or(Ok(&*main), |handle| self.further.get(handle))?;
        (state.target, state.viewport, self.selected) = (held.target, held.viewport, handle);
        Ok(())
    }

    /// Removes a further target, and selects the main one if need be.
    pub fn destroy(&mut self, handle: TargetHandle) -> Result<()> {
        if self.selected == Some(handle) {
            self.select(None)?;
        }
        self.further.remove(handle).map(drop)
    }

    /// The further target that is selected, if any.
    pub fn selected(&self) -> Option<TargetHandle> {
        self.selected
    }

    /// The state, and the selected target's pixels.
    pub fn current(&self) -> Result<(&State, &P)> {
        let (state, main) = self.main.as_ref().ok_or(Error::NoTarget)?;
        Ok((state, &self.selected.map_or(Ok(main), |handle| self.further.get(handle))?.pixels))
    }

    /// The same, to change them.
    pub fn current_mut(&mut self) -> Result<(&mut State, &mut P)> {
        self.current_held().map(|(state, held)| (state, &mut held.pixels))
    }

    /// Every target with its pixels, the main one first.
    pub fn iter(&self) -> impl Iterator<Item = (Target, &P)> {
        let further = self.further.iter().map(|(_, held)| held);
        self.main.iter().map(|(_, held)| held).chain(further).map(|held| (held.target, &held.pixels))
    }

    /// Every target's pixels, to change them.
    pub fn pixels_mut(&mut self) -> impl Iterator<Item = &mut P> {
        self.main.iter_mut().map(|(_, held)| held).chain(self.further.values_mut()).map(|held| &mut held.pixels)
    }

    fn current_held(&mut self) -> Result<(&mut State, &mut Held<P>)> {
        let (state, main) = self.main.as_mut().ok_or(Error::NoTarget)?;
        Ok((state, self.selected.map_or(Ok(main), |handle| self.further.get_mut(handle))?))
    }

    fn keep_viewport(&mut self) {
        if let Ok((state, held)) = self.current_held() {
            held.viewport = state.viewport;
        }
    }
}
