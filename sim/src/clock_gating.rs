//! Speeds up the wide profile's simulation by stopping the clock of its two largest units while they are idle.
//!
//! Much of a simulation is spent on uploads and read-backs, in which the renderer and the engines do nothing, and
//! Verilator would still evaluate all their logic in every clock. The gates are not in the bitstream, and they change
//! neither a byte nor a clock of what the board sends. Waveforms and users' own Verilog are simulated without them.

/// In the core. An idle renderer's state does not change, once a register's new value has reached every unit and the
/// texture cache has been emptied. The latter takes 512 clocks, and may outlast a tiny frame.
const RENDERER_GATE: &str = r"
    reg [9:0] renderer$settling = 1023;
    reg renderer$enabled = 1;
    wire renderer$working = renderer$start || !renderer$idle;
    wire renderer$written = renderer$register[0];
    always @(posedge clock)
        if (renderer$working) renderer$settling <= 1023;
        else if (renderer$written) renderer$settling <= renderer$settling | 7;
        else if (renderer$settling != 0) renderer$settling <= renderer$settling - 1;
    always @(negedge clock) renderer$enabled <= renderer$working || renderer$written || renderer$settling != 0;
    wire renderer$gated_clock = clock && renderer$enabled;
";

/// In the geometry unit. An idle engine still rotates through its eight threads, so before a task the gate goes on
/// dropping clocks until it has dropped a multiple of eight. That is over before the task's first job arrives.
const ENGINES_GATE: &str = r"
    reg [2:0] engines$dropped = 0;
    reg [1:0] engines$written = 0;
    reg engines$enabled = 1;
    always @(posedge clock) begin
        engines$written <= {engines$written[0], engines$constant[0]};
        if (!engines$enabled) engines$dropped <= engines$dropped + 1;
    end
    wire engines$working = run || start_render || geometry_task$running || render_task$running;
    always @(negedge clock)
        engines$enabled <= engines$constant[0] || engines$written != 0 || (engines$working && engines$dropped == 0);
    wire engines$gated_clock = clock && engines$enabled;
";

/// Adds the gates to the Verilog of a wide-profile board.
pub fn add_gates(verilog: &str) -> String {
    [("renderer", RENDERER_GATE), ("engines", ENGINES_GATE)].into_iter().fold(verilog.into(), |text, (unit, gate)| {
        let mut text = text.replace(&format!(".clock({unit}$clock)"), &format!(".clock({unit}$gated_clock)"));
        let instance = text.find(&format!("${unit} {unit}(")).expect("the wide profile has this unit");
        text.insert_str(text[..instance].rfind('\n').expect("an instance is not the first line"), gate);
        text
    })
}
