// Plays a host's bytes to a design, and prints each byte that comes back, in hexadecimal.
// Each line of the file `sent` has a clock, and a byte that is offered from then on.
// The design is `top`, or with CORE defined `hal6_core`. With WIDE defined, that has a memory that never answers.
module bench;
    parameter CLOCKS = 0;

    reg clock = 0, rx_valid = 0;
    reg [7:0] rx_data = 0, next_byte;
    wire rx_ready, tx_valid;
    wire [7:0] tx_data;

`ifdef CORE
    hal6_core board(
`ifdef WIDE
        .memory$accept(1'b0), .memory$write_ready(1'b0), .memory$read_data(32'b0), .memory$read_valid(1'b0),
        .flipped(1'b0), .underrun(1'b0),
`endif
`else
    top board(
`endif
        .clock(clock), .rx$data(rx_data), .rx$valid(rx_valid), .rx$ready(rx_ready),
        .tx$data(tx_data), .tx$valid(tx_valid), .tx$ready(1'b1)
    );

    integer sent, fields, due, now;
    initial begin
        sent = $fopen("sent", "r");
        fields = $fscanf(sent, "%d %d", due, next_byte);
        for (now = 0; now < CLOCKS; now = now + 1) begin
            rx_valid = fields == 2 && due <= now;
            rx_data = rx_valid ? next_byte : 0;
            #1;
            if (rx_valid && rx_ready) fields = $fscanf(sent, "%d %d", due, next_byte);
            if (tx_valid !== 0) $write("%h ", tx_data);
            clock = 1;
            #1 clock = 0;
        end
    end
endmodule
