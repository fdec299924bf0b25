//! Plays scenes on a device under test, which never waits for a vertical sync.

use hal6_api::{Device, Presentation};
use hal6_scene::{Player, Result, Scene};

/// A simulated vertical sync takes many seconds, and overlap is the harder case for a device.
pub fn set_presentation(device: &mut dyn Device) -> hal6_api::Result<()> {
    device.set_presentation(Presentation::default().with_vsync(false).with_overlap(true))
}

/// Plays a whole scene.
pub fn play(scene: &Scene, device: &mut dyn Device) -> Result<()> {
    set_presentation(device)?;
    scene.play(device)
}

/// A scene that is played a part at a time, so that the device can be read in between.
pub struct Playback<'a> {
    scene: &'a Scene,
    device: &'a mut dyn Device,
    player: Player,
    /// How many commands have been played, once the scene has been started.
    played: Option<usize>,
}

impl<'a> Playback<'a> {
    /// Asks nothing of the device yet.
    pub fn new(scene: &'a Scene, device: &'a mut dyn Device) -> Self {
        Self { scene, device, player: Player::default(), played: None }
    }

    /// The device, once it has carried out the numbered command.
    pub fn after(&mut self, command: usize) -> Result<&mut dyn Device> {
        if self.played.is_none() {
            set_presentation(self.device)?;
            self.player.start(self.scene, self.device)?;
        }
        let start = self.played.replace(command + 1).unwrap_or(0);
        self.player.advance(self.scene, start..command + 1, self.device)?;
        Ok(self.device)
    }

    /// Frees the scene's resources.
    pub fn release(self) -> Result<()> {
        self.player.release(self.device)
    }
}
