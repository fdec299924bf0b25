//! Compiles a draw's pixel program with `hal6-microcode`, and loads it into the shader.

use hal6_api::{Error, Result};
use hal6_microcode::pixel::{DrawState, PixelProgram};
use hal6_protocol::compact::{PROGRAM_TERMS, Store};
use hal6_protocol::layout::Packed;
use hal6_protocol::memory::Word;
use hal6_protocol::state::{self as wire, GlobalWord, StageWord};

use super::board::Board;
use crate::Transport;
use crate::convert::PixelState;

/// The program that draws the picture, if it fits the shader.
pub fn compile(block: &PixelState) -> Result<PixelProgram> {
    let pixel: wire::PixelState = block.global(GlobalWord::Pixel);
    let stage = |stage| (block.of_stage(stage, StageWord::Combiner), block.of_stage(stage, StageWord::Shape));
    let color = |word| block.global::<Word>(word).word();
    let program = PixelProgram::compile(&DrawState {
        pixel,
        stages: (0..=pixel.last_stage.index()).map(stage).collect(),
        texture_factor: color(GlobalWord::TextureFactor),
        fog_color: color(GlobalWord::FogColor),
    });
    if program.terms.len() > PROGRAM_TERMS {
        let what = "the terms that this board needs for the draw's stages";
        return Err(Error::Limit { what, found: program.terms.len(), limit: PROGRAM_TERMS });
    }
    Ok(program)
}

/// Writes a program and its constants to the board's memories.
pub fn load(program: &PixelProgram, board: &mut Board<impl Transport>) -> Result<()> {
    for result in program.terms.iter().map(|term| 4 * term.result.index()) {
        board.invalidate_range(Store::Colors, result..result + 4);
    }
    let channels = |&(register, color): &(usize, u32)| (4 * register..).zip(color.to_le_bytes().map(i64::from));
    board.write(Store::Colors, program.constants.iter().flat_map(channels))?;
    board.write_from(Store::Recipe, 0, program.terms.iter().map(|term| term.word().into()))
}
