#!/bin/sh
# For the tests: acts as the tool that it is linked as, and fails with the words of TOOL.fails if that lies beside the link.
tool=${0##*/}
echo "$tool $*" >>"${0%/*}/calls"
case $tool in
*yosys)
    echo '{"modules": {"hal6": {"cells": {
        "gpu.a.q.d_LUT4_Z": {"type": "LUT4"}, "gpu.a$d_CCU2C_S0": {"type": "CCU2C"}, "gpu.memory.words.0.0": {"type": "DP16KD"},
        "gpu.b$1.q_MULT": {"type": "MULT18X18D"}, "gpu.c_FF_Q": {"type": "TRELLIS_FF"}, "x": {"type": "TRELLIS_DPR16X4"}
    }}}}' >netlist.json
    ;;
*nextpnr-ecp5)
    echo '{"utilization": {"TRELLIS_COMB": {"used": 12}}, "fmax": {
        "core": {"achieved": 104.567, "constraint": 100.01}, "slow": {"achieved": 30, "constraint": 25}
    }}' >nextpnr.json
    ;;
*ecppack) echo new >hal6.bit ;;
esac
if [ -e "$0.fails" ]; then
    cat "$0.fails" >&2
    exit 3
fi
