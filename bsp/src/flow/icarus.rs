//! Amends exported Verilog so that it runs in Icarus.
//!
//! Verilator and synthesis tools take `always @(*)` as logic, and start everything at zero. Icarus runs such a block
//! each time that an input changes, and starts everything at X. What makes up for that is written in a macro that is
//! empty for other tools. The only change that they see is that clocks reach sub-blocks by wires.

use std::collections::{BTreeMap, BTreeSet};

const MACRO: &str = "\
// For Icarus Verilog: each `always @(*)` runs at time 0 and makes no glitches, and all state starts at zero.
`ifdef __ICARUS__
`define HAL6_ICARUS(text) text
`else
`define HAL6_ICARUS(text)
`endif
";

const COMBINATIONAL: &str = "always @(*)";

/// What rust-hdl writes before and after the statements of a block's `update`.
const UPDATE: [&str; 2] = ["// Update code\n    always @(*) begin", "\n    end\n"];

/// The same design, in a form that Icarus too can simulate. It must be laid out as rust-hdl writes it.
#[doc(hidden)]
pub fn for_icarus(verilog: &str) -> String {
    let passes: [fn(&str) -> String; 4] = [wire_clocks, hide_glitches, clear_state, run_at_time_zero];
    let amend = |module: &str| passes.iter().fold(module.to_owned(), |module, pass| pass(&module));
    MACRO.to_owned() + &String::from_iter(verilog.split_inclusive("\nendmodule").map(amend))
}

fn only_in_icarus(text: &str) -> String {
    format!("`HAL6_ICARUS({text})")
}

/// Takes sub-blocks' clocks out of the `always @(*)`. Running all of it at each edge takes up to four times as long.
fn wire_clocks(module: &str) -> String {
    fn passed_clock(line: &str) -> Option<&str> {
        line.trim().strip_suffix(" = clock;").filter(|name| name.ends_with("$clock"))
    }
    let clocks = BTreeSet::from_iter(module.lines().filter_map(passed_clock));
    let amend = |line: &str| match Register::declared_by(line) {
        Some(Register { name, .. }) if clocks.contains(name) => format!("    wire {name} = clock;\n"),
        _ => line.into(),
    };
    module.split_inclusive('\n').filter(|line| passed_clock(line).is_none()).map(amend).collect()
}

/// A signal that is given a default and then another value changes twice in each run of its block, and two such
/// blocks can wake each other for ever. So the statements work on local copies, which are assigned once at the end.
fn hide_glitches(module: &str) -> String {
    let [start, end] = UPDATE;
    let Some((head, rest)) = module.split_once(start) else { return module.into() };
    let Some((statements, tail)) = rest.split_once(end) else { return module.into() };
    let mut assignments = BTreeMap::<&str, usize>::new();
    assigned(statements, " = ").for_each(|name| *assignments.entry(name).or_default() += 1);

    let (mut copies, mut results) = (String::new(), String::new());
    for Register { name, declaration, .. } in head.lines().filter_map(Register::declared_by) {
        if assignments.get(name).is_some_and(|&count| count > 1) {
            copies += &format!("\n        {}", only_in_icarus(declaration));
            results += &format!("\n        {}", only_in_icarus(&format!("{name} = icarus$update.{name};")));
        }
    }
    if copies.is_empty() {
        return module.into();
    }
    let [open, close] = ["begin : icarus$update", "end"].map(only_in_icarus);
    format!("{head}{start} {open}{copies}{statements}\n        {close}{results}{end}{tail}")
}

/// Gives zeros to the registers and memories that are written on a clock and have no initial value.
fn clear_state(module: &str) -> String {
    let unset = &BTreeSet::from_iter(assigned(module, " <= ")) - &BTreeSet::from_iter(assigned(module, " = "));
    let amend = |line: &str| match Register::declared_by(line).filter(|register| unset.contains(register.name)) {
        // A loop would take long to clear the SDRAM. Icarus's own two-state type starts at zero.
        Some(Register { is_memory: true, .. }) => line.replacen("reg ", &format!("reg {} ", only_in_icarus("bool")), 1),
        Some(Register { name, .. }) => format!("{line}    {}\n", only_in_icarus(&format!("initial {name} = 0;"))),
        None => line.into(),
    };
    // Without a clock, `<=` is only a comparison.
    if module.contains("edge ") { module.split_inclusive('\n').map(amend).collect() } else { module.into() }
}

/// Gives each `always @(*)` an input that changes at time 0. One that reads only constants would never run.
fn run_at_time_zero(module: &str) -> String {
    // The assignment is nonblocking so that it comes after every block has begun to wait.
    let trigger = only_in_icarus("reg icarus$started; initial icarus$started <= 1;");
    let guarded = format!("{COMBINATIONAL} {}", only_in_icarus("if (icarus$started)"));
    module.replace(COMBINATIONAL, &guarded).replacen(COMBINATIONAL, &format!("{trigger}\n    {COMBINATIONAL}"), 1)
}

/// A `reg` that is declared on a line of its own, with no value.
struct Register<'a> {
    name: &'a str,
    /// From `reg` to the semicolon.
    declaration: &'a str,
    is_memory: bool,
}

impl<'a> Register<'a> {
    fn declared_by(line: &'a str) -> Option<Self> {
        let declaration = line.trim().trim_start_matches("output ");
        let rest = declaration.strip_prefix("reg ")?.strip_suffix(';').filter(|rest| !rest.contains('='))?;
        let word = rest.split_whitespace().find(|&word| word != "signed" && !word.starts_with('['))?;
        Some(Self { name: word.split('[').next()?, declaration, is_memory: word.contains('[') })
    }
}

/// The name before each use of an operator, without any index or bit range.
fn assigned<'a>(text: &'a str, operator: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(operator).filter_map(|(at, _)| {
        let mut depth = 0;
        let without_index = text[..at].trim_end_matches(|letter| {
            depth += i32::from(letter == ']') - i32::from(letter == '[');
            depth > 0 || letter == '['
        });
        without_index.rsplit(|letter: char| !letter.is_ascii_alphanumeric() && !"_$".contains(letter)).next()
    })
}
