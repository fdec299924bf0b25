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
openFPGALoader)
    # The file `flash` is the board's flash memory. If `deaf` is there, writes are lost; if `mute` is, reads stop short.
    # As with the real tool, only --verify on an ECP5 turns either into an exit status.
    board=${0%/*}
    for file; do :; done
    case $* in
    *--dump-flash*)
        size=$5
        if [ -e "$board/mute" ]; then size=100 && echo "Failed to read flash" >&2; fi
        head -c "$size" "$board/flash" >"$file"
        ;;
    *--write-flash*)
        if [ -e "$board/deaf" ]; then
            echo "write en: Error"
            case $* in *ulx3s*--verify*) exit 1 ;; esac
        else
            dd if="$file" of="$board/flash" bs=65536 conv=sync,notrunc 2>/dev/null
        fi
        ;;
    esac
    ;;
esac
if [ -e "$0.fails" ]; then
    cat "$0.fails" >&2
    exit 3
fi
