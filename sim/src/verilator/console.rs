//! Collects what a Verilated design prints, so that an error can quote the lines that came just before it stopped.
//! Every other line is passed on to standard error.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::Stdio;

/// The most lines that an error quotes.
const QUOTED_LINES: usize = 4;

/// A temporary file, which unlike a pipe cannot fill up and block the design. Read it only between batches.
pub struct Console(File);

impl Console {
    /// The console, and the end of it that the simulator's process writes to.
    pub fn new() -> io::Result<(Self, Stdio)> {
        let file = tempfile::tempfile()?;
        let writer = file.try_clone()?.into();
        Ok((Self(file), writer))
    }

    /// Empties the file. Both ends share one file offset.
    fn take(&mut self) -> io::Result<String> {
        let mut text = Vec::new();
        if self.0.stream_position()? > 0 {
            self.0.rewind()?;
            self.0.read_to_end(&mut text)?;
            self.0.set_len(0)?;
            self.0.rewind()?;
        }
        Ok(String::from_utf8_lossy(&text).into())
    }

    /// Passes on what has been printed since the last call.
    pub fn forward(&mut self) {
        let _ = io::stderr().write_all(self.take().unwrap_or_default().as_bytes());
    }

    /// The last lines printed since the last call. Those before them are passed on.
    pub fn last_lines(&mut self) -> String {
        let text = self.take().unwrap_or_default();
        // Verilator's own line points into the generated Verilog. It is worth quoting only if the design printed none.
        let is_verilators = |line: &&str| line.ends_with("Verilog $stop") || line.ends_with("Verilog $finish");
        let (verilators, designs): (Vec<_>, Vec<_>) = text.lines().partition(is_verilators);
        let lines = if designs.is_empty() { verilators } else { designs };
        let (earlier, last) = lines.split_at(lines.len().saturating_sub(QUOTED_LINES));
        earlier.iter().for_each(|line| drop(writeln!(io::stderr(), "{line}")));
        last.join("\n")
    }
}
