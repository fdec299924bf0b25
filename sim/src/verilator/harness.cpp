// Runs a Verilated design in batches, by the same loop as native.rs, until its input ends.
//
// Arguments: the quiet clocks that make the design idle; in a tracing build, a VCD file with the first
// clock to write and the one after the last; and any plusargs for the design.
// Each request is a Request and its bytes. Each answer is an Answer and its bytes. What the design prints goes to
// standard error, and is flushed before the answer.

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>
#include <vector>

#include "Vtop.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

struct Request {
    uint32_t most_clocks, length;
};

struct Answer {
    uint32_t clocks, taken, output_clocks, idle, fault, stopped, length;
};

int main(int count, char** arguments) {
    const uint32_t quiet_clocks = std::atoi(arguments[1]);
    // Answers get the pipe to themselves, whatever the design may print.
    FILE* answers = fdopen(dup(STDOUT_FILENO), "wb");
    dup2(STDERR_FILENO, STDOUT_FILENO);

    // Verilator aborts after printing an error of its own, as when logic does not settle. That needs no core dump.
    std::signal(SIGABRT, [](int) { _exit(EXIT_FAILURE); });

    VerilatedContext context;
    // `$stop` and `$fatal` then only set `gotFinish`, as `$finish` does.
    context.fatalOnError(false);
    context.commandArgs(count, arguments);
    context.traceEverOn(VM_TRACE);
    Vtop top{&context};
#if VM_TRACE
    VerilatedVcdC waveform;
    top.trace(&waveform, 99);
    waveform.open(arguments[2]);
    const uint64_t first = std::strtoull(arguments[3], nullptr, 10), end = std::strtoull(arguments[4], nullptr, 10);
    uint64_t step = 0;
#endif
    auto set_clock = [&](bool level) {
        top.clock = level;
        top.eval();
#if VM_TRACE
        if (step / 2 >= first && step / 2 < end) waveform.dump(step);
        step++;
#endif
    };

    std::vector<uint8_t> input, output;
    for (Request request; std::fread(&request, sizeof request, 1, stdin) == 1;) {
        const uint32_t most_clocks = request.most_clocks, length = request.length;
        input.resize(length);
        if (std::fread(input.data(), 1, length, stdin) != length) break;
        output.clear();
        Answer answer{};
        auto goes_on = [&] { return !answer.idle && !answer.fault && !context.gotFinish(); };
        for (uint32_t quiet = 0; answer.clocks < most_clocks && goes_on(); answer.clocks++) {
            const bool offering = answer.taken < length;
            // Verilator writes the `$` of rust-hdl's port names as `__024`.
            top.rx__024valid = offering;
            top.rx__024data = offering ? input[answer.taken] : 0;
            top.tx__024ready = true;
            set_clock(false);

            answer.taken += offering && top.rx__024ready;
            if (top.tx__024valid) {
                output.push_back(top.tx__024data);
                answer.output_clocks = answer.clocks + 1;
            }
            quiet = offering || top.tx__024valid || top.busy ? 0 : quiet + 1;
            answer.idle = quiet == quiet_clocks;
            answer.fault = top.fault;
            set_clock(true);
        }
        answer.stopped = context.gotFinish();
        answer.length = output.size();
        std::fflush(stdout);
        std::fwrite(&answer, sizeof answer, 1, answers);
        std::fwrite(output.data(), 1, output.size(), answers);
        std::fflush(answers);
    }
    top.final();
}
