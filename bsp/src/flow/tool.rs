//! Finding and running external tools.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Output};

use crate::Error;
use crate::error::about;

/// A program, and how to get it.
pub struct Tool {
    pub name: &'static str,
    pub install: &'static str,
}

/// How many of a failed program's last lines are quoted.
const QUOTED_LINES: usize = 20;

/// The folders that programs are looked for in, as `PATH` lists them.
pub struct Toolbox(pub Option<OsString>);

impl Toolbox {
    pub fn installed() -> Self {
        Self(std::env::var_os("PATH"))
    }

    fn locate(&self, name: &str) -> Option<PathBuf> {
        std::path::absolute(which::which_in(name, self.0.as_ref(), ".").ok()?).ok()
    }

    /// The native program or its YoWASP build. Native ones come first if all the `steps` have one;
    /// a native yosys on its own is usually a distribution's, and years older than YoWASP's.
    pub fn find(&self, tool: &Tool, steps: &[Tool]) -> Result<Program, Error> {
        let mut names = [tool.name.into(), format!("yowasp-{}", tool.name)];
        if steps.iter().any(|step| self.locate(step.name).is_none()) {
            names.reverse();
        }
        let path = names.iter().find_map(|name| self.locate(name));
        let path = path.ok_or(Error::MissingTool { tool: tool.name, install: tool.install })?;
        Ok(Program { name: tool.name, path })
    }
}

/// A tool that is installed.
pub struct Program {
    pub name: &'static str,
    path: PathBuf,
}

impl Program {
    /// Runs it to its end, and gives its output. If it fails, the error quotes the last lines of that.
    pub fn run(&self, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.output(prepare)?.stdout).into())
    }

    /// As `run`, for a program that may fail and still exit with 0. Gives its last lines, for the caller to quote.
    pub fn run_for_output_tail(&self, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Result<String, Error> {
        Ok(output_tail(&self.output(prepare)?))
    }

    pub fn failure(&self, message: String) -> Error {
        Error::ToolFailed { tool: self.name, message }
    }

    fn output(&self, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Result<Output, Error> {
        let output = prepare(&mut Command::new(&self.path)).output().map_err(about(&self.path))?;
        if output.status.success() { Ok(output) } else { Err(self.failure(output_tail(&output))) }
    }
}

fn output_tail(output: &Output) -> String {
    let said = [&output.stdout[..], &output.stderr].concat();
    let said = format!("{}\n({})", String::from_utf8_lossy(&said), output.status);
    let lines = Vec::from_iter(said.lines().filter(|line| !line.trim().is_empty()));
    lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n")
}
