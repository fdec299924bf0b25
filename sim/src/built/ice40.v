// The iCE40's hard blocks, which are all that icebox_vlog does not write out as logic.

// A stand-in: the bench drives the oscillator's pin at the core's rate, and this passes it on. It
// does check that the settings in the bitstream make that rate from 100 MHz.
module SB_PLL40_CORE #(
    parameter FEEDBACK_PATH = "", DELAY_ADJUSTMENT_MODE_FEEDBACK = "", DELAY_ADJUSTMENT_MODE_RELATIVE = "",
    PLLOUT_SELECT = "", SHIFTREG_DIV_MODE = 0, FDA_FEEDBACK = 0, FDA_RELATIVE = 0, DIVR = 0, DIVF = 0, DIVQ = 0,
    FILTER_RANGE = 0, ENABLE_ICEGATE = 0, TEST_MODE = 0
) (
    input REFERENCECLK, EXTFEEDBACK, BYPASS, RESETB, LATCHINPUTVALUE, SDI, SCLK, input [7:0] DYNAMICDELAY,
    output PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO
);
    localparam HZ = 64'd100_000_000 * (DIVF + 1) / (DIVR + 1) >> DIVQ;
    initial if (HZ != `CLOCK_HZ) $fatal(1, "the bitstream's PLL makes %0d Hz, not %0d", HZ, `CLOCK_HZ);
    assign PLLOUTCORE = REFERENCECLK;
    assign PLLOUTGLOBAL = REFERENCECLK;
    assign LOCK = RESETB && !BYPASS;
endmodule

// 256 rows of 16 bits. Mode m cuts a row into groups of 2^m bits, and moves one bit of each group:
// the address's top bits say which, and it goes through a fixed pin of the group.
module SB_RAM40_4K #(
    parameter READ_MODE = 0, WRITE_MODE = 0,
    parameter [255:0] INIT_0 = 0, INIT_1 = 0, INIT_2 = 0, INIT_3 = 0, INIT_4 = 0, INIT_5 = 0, INIT_6 = 0, INIT_7 = 0,
    INIT_8 = 0, INIT_9 = 0, INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0, INIT_E = 0, INIT_F = 0
) (
    input RCLK, RCLKE, RE, WCLK, WCLKE, WE, input [10:0] RADDR, WADDR, input [15:0] MASK, WDATA,
    output reg [15:0] RDATA
);
    localparam [4095:0] INIT = {INIT_F, INIT_E, INIT_D, INIT_C, INIT_B, INIT_A, INIT_9, INIT_8,
                                INIT_7, INIT_6, INIT_5, INIT_4, INIT_3, INIT_2, INIT_1, INIT_0};
    localparam [63:0] FIRSTS = 64'h0101_1111_5555_ffff;
    localparam [15:0] READ_FIRSTS = FIRSTS[16 * READ_MODE +: 16], WRITE_FIRSTS = FIRSTS[16 * WRITE_MODE +: 16];
    localparam READ_PIN = ((1 << READ_MODE) - 1) / 2, WRITE_PIN = ((1 << WRITE_MODE) - 1) / 2;

    reg [15:0] rows[0:255];
    initial for (integer row = 0; row < 256; row++) rows[row] = INIT[16 * row +: 16];

    wire [2:0] read_bit = RADDR[10:8] % (1 << READ_MODE), write_bit = WADDR[10:8] % (1 << WRITE_MODE);
    wire [15:0] written = WRITE_MODE == 0 ? ~MASK : WRITE_FIRSTS << write_bit;

    // Bits that are read while they are written are garbage.
    reg [15:0] garbage = 16'h9e37;
    wire [15:0] spoilt = WCLKE && WE && WADDR[7:0] == RADDR[7:0] ? written & garbage : 0;
    always @(posedge RCLK) garbage <= {garbage[14:0], ^(garbage & 16'hd008)};

    always @(posedge RCLK) if (RCLKE && RE) RDATA <= ((rows[RADDR[7:0]] ^ spoilt) >> read_bit & READ_FIRSTS) << READ_PIN;
    always @(posedge WCLK) if (WCLKE && WE)
        rows[WADDR[7:0]] <= rows[WADDR[7:0]] & ~written | WDATA >> WRITE_PIN << write_bit & written;
endmodule
