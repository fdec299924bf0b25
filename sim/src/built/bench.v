// The test bench of a built design: the host's UART, and the SDRAM if the board has one. It touches only pins.
// These macros come from the board's description: CLOCK_HZ, BAUD, SDRAM, and HELD_HIGH, which connects the
// remaining inputs.

module top (
    input clock,
    input [7:0] rx$data, input rx$valid, output rx$ready,
    output reg [7:0] tx$data, output reg tx$valid, input tx$ready,
    output busy, output [7:0] fault
);
    wire from_board;
    wire [7:0] led;
    assign busy = 1;
    assign fault = 0;

    // Phase accumulators: each adds the baud rate every clock, and a bit has passed when it reaches the clock rate.
    reg [31:0] send_phase = 0, receive_phase = 0;
    reg [9:0] sending = 1;
    reg [3:0] to_send = 0, to_receive = 0;

    // The host starts once LED 0 is lit, and leaves no gap between bytes.
    wire send_tick = send_phase >= `CLOCK_HZ;
    assign rx$ready = led[0] && send_tick && to_send == 0;
    always @(posedge clock) begin
        send_phase <= send_phase + `BAUD - (send_tick ? `CLOCK_HZ : 0);
        if (rx$ready && rx$valid) {to_send, sending} <= {4'd9, 1'b1, rx$data, 1'b0};
        else if (send_tick && to_send != 0) {to_send, sending} <= {to_send - 4'd1, sending >> 1};
    end

    // It samples the middle of each bit, and drops a byte that has no stop bit.
    wire receive_tick = receive_phase >= `CLOCK_HZ;
    always @(posedge clock) begin
        receive_phase <= receive_phase + `BAUD - (receive_tick ? `CLOCK_HZ : 0);
        tx$valid <= to_receive == 1 && receive_tick && from_board;
        if (to_receive == 0) begin
            receive_phase <= `CLOCK_HZ / 2 + `BAUD;
            if (!from_board) to_receive <= 10;
        end else if (receive_tick) begin
            to_receive <= to_receive - 1;
            if (to_receive != 1) tx$data <= {from_board, tx$data[7:1]};
        end
    end

`ifdef SDRAM
    wire [2:0] command;
    wire [1:0] bank;
    wire [12:0] address;
    wire [15:0] data;
    hal6 board (
        `HELD_HIGH .oscillator(clock), .uart_rx(sending[0]), .uart_tx(from_board), .led(led),
        .sdram_command_n(command), .sdram_bank(bank), .sdram_address(address), .sdram_data(data)
    );

    // Bursts of two, with a CAS latency of 2. The chip's timing rules are checked on the RTL, not here,
    // and it reads rightly at every phase.
    localparam ACTIVATE = 3'b011, READ = 3'b101, WRITE = 3'b100;
    reg [15:0] halves[0:16777215];
    reg [12:0] rows[0:3];
    reg [2:0] last_command;
    reg [23:0] last_index;
    reg [16:0] fetched = 0, driven = 0;
    wire second = last_command == READ || last_command == WRITE;
    wire [2:0] action = second ? last_command : command;
    wire [23:0] index = second ? last_index ^ 1 : {rows[bank], bank, address[8:0]};
    assign data = driven[16] ? driven[15:0] : 16'bz;
    always @(posedge clock) begin
        {last_command, last_index} <= {command, index};
        {driven, fetched} <= {fetched, action == READ, halves[index]};
        if (action == WRITE) halves[index] <= data;
        if (command == ACTIVATE) rows[bank] <= address;
    end
`else
    hal6 board (`HELD_HIGH .oscillator(clock), .uart_rx(sending[0]), .uart_tx(from_board), .led(led));
`endif
endmodule
