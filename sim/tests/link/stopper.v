// A design that stops itself. The byte that it is sent chooses how.
module top (
    input clock,
    input [7:0] rx$data, input rx$valid, output rx$ready,
    output [7:0] tx$data, output tx$valid, input tx$ready,
    output busy, output [7:0] fault
);
    // Byte 5 closes a combinational loop that never settles.
    wire ring = rx$valid && rx$data == 5 && !ring;
    assign {tx$data, tx$valid, rx$ready, busy, fault} = {rx$data, rx$valid, tx$ready, ring, 8'b0};

    always @(posedge clock) if (rx$valid) case (rx$data)
        1: begin
            $display("FIFO overflow in %m");
            $stop;
        end
        2: $fatal(1, "an assertion has failed");
        3: $stop;
        4: $finish;
    endcase
endmodule
