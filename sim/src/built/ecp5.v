// The ECP5's cells, in the modes that yosys uses. A macro such as `DIA lists a bus's pins from the top down.

module LUT4 #(parameter [15:0] INIT = 0) (input A, B, C, D, output Z);
    assign Z = INIT[{D, C, B, A}];
endmodule

module PFUMX (input ALUT, BLUT, C0, output Z);
    assign Z = C0 ? ALUT : BLUT;
endmodule

module L6MUX21 (input D0, D1, SD, output Z);
    assign Z = SD ? D1 : D0;
endmodule

// Two bits of a carry chain. A LUT says whether its bit passes the carry on; if not, its first four
// entries give the carry.
module CCU2C #(parameter [15:0] INIT0 = 0, INIT1 = 0, parameter INJECT1_0 = "YES", INJECT1_1 = "YES") (
    input CIN, A0, B0, C0, D0, A1, B1, C1, D1, output S0, S1, COUT
);
    wire pass0 = INIT0[{D0, C0, B0, A0}], pass1 = INIT1[{D1, C1, B1, A1}];
    wire between = pass0 ? CIN : INJECT1_0 == "NO" && INIT0[{B0, A0}];
    assign COUT = pass1 ? between : INJECT1_1 == "NO" && INIT1[{B1, A1}];
    assign S0 = pass0 ^ (INJECT1_0 == "NO" && CIN);
    assign S1 = pass1 ^ (INJECT1_1 == "NO" && between);
endmodule

module TRELLIS_FF #(
    parameter GSR = "", CEMUX = "1", CLKMUX = "CLK", LSRMUX = "LSR", SRMODE = "LSR_OVER_CE", REGSET = "RESET"
) (input CLK, CE, LSR, DI, output reg Q);
    initial Q = REGSET == "SET";
    always @(posedge CLK)
        if (LSR ^ (LSRMUX == "INV")) Q <= REGSET == "SET";
        else if (CEMUX == "1" || CE ^ (CEMUX == "INV")) Q <= DI;
endmodule

module TRELLIS_DPR16X4 #(parameter WCKMUX = "WCK", WREMUX = "WRE", parameter [63:0] INITVAL = 0) (
    input WCK, WRE, input [3:0] DI, WAD, RAD, output [3:0] DO
);
    reg [63:0] words = INITVAL;
    assign DO = words[4 * RAD +: 4];
    always @(posedge WCK) if (WRE ^ (WREMUX == "INV")) words[4 * WAD +: 4] <= DI;
endmodule

module MULT18X18D #(parameter REG_OUTPUT_CLK = "NONE") (
    input `A, `B, `C, SIGNEDA, SIGNEDB, SOURCEA, SOURCEB, CLK0, CE0, RST0, output `P
);
    wire [35:0] product = {{18{SIGNEDA && A17}}, `A} * {{18{SIGNEDB && B17}}, `B};
    reg [35:0] held = 0;
    always @(posedge CLK0) if (RST0 || CE0) held <= RST0 ? 0 : product;
    assign {`P} = REG_OUTPUT_CLK == "CLK0" ? held : product;
endmodule

// 512 rows of four 9-bit bytes. A port narrower than a byte skips the ninth bits. One that is wider
// has byte enables in its lowest address bits, and one of 36 bits borrows the other's data pins.
module DP16KD #(
    parameter DATA_WIDTH_A = 18, DATA_WIDTH_B = 18, REGMODE_A = "", REGMODE_B = "", RESETMODE = "", GSR = "",
    ASYNC_RESET_RELEASE = "", CSDECODE_A = "", CSDECODE_B = "", CLKAMUX = "", CLKBMUX = "", WRITEMODE_A = "", WRITEMODE_B = ""
    `INITVAL_PARAMETERS
) (
    input CLKA, CEA, OCEA, RSTA, WEA, CSA0, CSA1, CSA2, `ADA, `DIA, output `DOA,
    input CLKB, CEB, OCEB, RSTB, WEB, CSB0, CSB1, CSB2, `ADB, `DIB, output `DOB
);
    localparam [20479:0] INIT = {`INITVAL};
    reg [35:0] rows[0:511];
    initial for (integer row = 0; row < 512; row++) rows[row] = {INIT[40 * row + 20 +: 18], INIT[40 * row +: 18]};

    function automatic [5:0] first(input [5:0] width, input [13:0] address);
        first = width < 9 ? 9 * address[4:3] + address[2:0] / width * width : 9 * address[4:3] / width * width;
    endfunction
    function automatic [35:0] written(input [5:0] width, input [13:0] address, input [35:0] data);
        reg [35:0] mask;
        mask = width < 18 ? ~36'b0 : {{9{address[3]}}, {9{address[2]}}, {9{address[1]}}, {9{address[0]}}};
        mask = (mask & ~(~36'b0 << width)) << first(width, address);
        written = rows[address[13:5]] & ~mask | data << first(width, address) & mask;
    endfunction

    wire [13:0] a = {`ADA}, b = {`ADB};
    reg [35:0] read_a, read_b;

    // Bits that one port reads while the other writes them are garbage.
    reg [35:0] garbage = 36'h9e3779b97;
    always @(posedge CLKA) garbage <= {garbage[34:0], garbage[35] ^ garbage[24]};
    function automatic [35:0] spoilt(input writing, input [5:0] width, input [13:0] address);
        spoilt = writing && a[13:5] == b[13:5] ? written(width, address, garbage) ^ written(width, address, 0) : 0;
    endfunction

    assign {`DOB, `DOA} = DATA_WIDTH_B == 36 ? read_b : {read_b[17:0], read_a[17:0]};
    always @(posedge CLKA) if (CEA) begin
        read_a <= RSTA ? 0 : (rows[a[13:5]] ^ spoilt(CEB && WEB, DATA_WIDTH_B, b)) >> first(DATA_WIDTH_A, a);
        if (WEA) rows[a[13:5]] <= written(DATA_WIDTH_A, a, {`DIB, `DIA});
    end
    always @(posedge CLKB) if (CEB) begin
        read_b <= RSTB ? 0 : (rows[b[13:5]] ^ spoilt(CEA && WEA, DATA_WIDTH_A, a)) >> first(DATA_WIDTH_B, b);
        if (WEB) rows[b[13:5]] <= written(DATA_WIDTH_B, b, {`DIB});
    end
endmodule

module TRELLIS_IO #(parameter DIR = "BIDIR") (inout B, input I, T, output O);
    assign B = T ? 1'bz : I;
    assign O = B;
endmodule

// Stand-ins: the bench drives the oscillator's pin at the core's rate, every clock is that one, and
// nothing listens to the double-rate pins.
module EHXPLLL #(
    parameter CLKI_DIV = 0, CLKFB_DIV = 0, FEEDBK_PATH = "", DPHASE_SOURCE = "",
    CLKOP_ENABLE = "", CLKOP_DIV = 0, CLKOP_CPHASE = 0,
    CLKOS_ENABLE = "", CLKOS_DIV = 0, CLKOS_CPHASE = 0, CLKOS2_ENABLE = "", CLKOS2_DIV = 0, CLKOS2_CPHASE = 0, CLKOS2_FPHASE = 0
) (
    input CLKI, CLKFB, RST, STDBY, PLLWAKESYNC, ENCLKOP, PHASESEL0, PHASESEL1, PHASEDIR, PHASESTEP, PHASELOADREG,
    output CLKOP, CLKOS, CLKOS2, LOCK
);
    assign CLKOS = CLKI;
    assign CLKOS2 = CLKI;
    assign LOCK = 1;
endmodule

module DCCA (input CLKI, CE, output CLKO);
    assign CLKO = CLKI;
endmodule

module ODDRX1F (input SCLK, RST, D0, D1, output Q);
    assign Q = D0;
endmodule

module DELAYG #(parameter DEL_MODE = "USER_DEFINED", DEL_VALUE = 0) (input A, output Z);
    assign Z = A;
endmodule
