//! Random values for the plain render states that `states.rs` has no probabilities for. A state that is added to the
//! table in `hal6-api` is therefore in the random scenes at once.

use std::mem::discriminant;

use hal6_api::{Change, RenderState, State, StateEnum, Target, ValueType};
use hal6_scene::Command;

use super::dice::Dice;

/// Whether the generator sets this state with the texture stages, or only while the test or blend that reads it is on.
fn is_set_on_demand(state: RenderState) -> bool {
    use RenderState::*;
    matches!(state, TextureFactor(_) | ColorKeyEnable(_) | AlphaFunc(_) | AlphaRef(_) | SrcBlend(_) | DestBlend(_))
}

/// A value for each plain render state that `commands` do not set: its default three times in four.
pub fn states(dice: &mut Dice, commands: &[Command]) -> Vec<RenderState> {
    let mut scratch = State::new(Target::new(1, 1));
    let mut states = scratch.plain_render_states();
    states.retain(|state| {
        let sets_it = |command: &Command| {
            matches!(command, Command::Set(Change::Render(set)) if discriminant(set) == discriminant(state))
        };
        !is_set_on_demand(*state) && !commands.iter().any(sets_it)
    });
    for state in &mut states {
        let value = dice.chance(0.25).then(|| other_value(dice, *state)).flatten();
        // The state's own check may refuse the value.
        *state = value.filter(|&value| scratch.apply(Change::Render(value)).is_ok()).unwrap_or(*state);
    }
    states
}

fn other_value(dice: &mut Dice, default: RenderState) -> Option<RenderState> {
    let (info, default) = default.info_and_dword()?;
    info.with_dword(match info.value_type {
        ValueType::Bool => default ^ 1,
        ValueType::Enum(values) => dice.pick(values).1,
        ValueType::Float => dice.real(0.0, 2.0).to_bits(),
        ValueType::Color => dice.color(),
        // Numbers of every length, so that some are in range however few bits the state takes.
        ValueType::Integer | ValueType::Wrap | ValueType::Argument => dice.bits() >> dice.count(0..=31),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_state_that_nothing_else_sets_is_varied_and_stays_valid() {
        let (mut dice, defaults) = (Dice::new(1), State::new(Target::new(1, 1)));
        let set = RenderState::DitherEnable(true);
        let draws = Vec::from_iter((0..200).flat_map(|_| states(&mut dice, &[Command::Set(Change::Render(set))])));
        assert!(draws.iter().all(|&state| defaults.clone().apply(Change::Render(state)).is_ok()));
        for default in defaults.plain_render_states() {
            let varies = draws.iter().any(|state| discriminant(state) == discriminant(&default) && *state != default);
            assert_eq!(
                varies,
                !is_set_on_demand(default) && discriminant(&default) != discriminant(&set),
                "{default:?}"
            );
        }
    }
}
