//! Where the ports are on the die: the balls of the CABGA381 package, and the constraints that put ports on them.

use std::collections::HashMap;

use crate::Error;
use crate::chip::{HEIGHT, Point, WIDTH};

// Each edge's balls, with the X or Y of their tiles. The figures are from Project Trellis's database.
const TOP: &str = "A6:4 B6:4 D6:6 E6:6 D7:9 E7:9 C6:11 C7:11 D8:13 E8:13 B8:15 C8:15 A7:18 A8:18 D9:20 E9:20 \
    C9:54 D10:56 E10:56 B9:58 C10:58 A9:60 B10:60 A10:63 A11:63 B11:65 C11:65 D11:69 E11:69 B12:71 C12:71 D12:74 \
    E12:74 A12:76 A13:76 B13:78 C13:78 D13:80 E13:80 A14:83 C14:83 D14:85 E14:85 A15:103 B15:105 C15:105 D15:107 \
    E15:107 A16:110 B16:110 C16:112 D16:112 B17:114 C17:114 A17:116 B18:116 A18:119 B19:119 A19:121 B20:121";
const BOTTOM: &str = "R1:4 T1:4 U1:6 V1:6 W1:9 Y2:9 V2:11 W2:11 T2:13 U2:13 R2:15 R3:15 T3:18";
const LEFT: &str = "A4:11 A5:11 B5:11 C5:11 A3:14 B3:14 B4:14 C4:14 C3:17 D3:17 D5:17 E4:17 E3:20 E5:20 F4:20 \
    F5:20 A2:35 B1:35 B2:35 C2:35 C1:38 D1:38 D2:38 E1:38 G5:41 H3:41 H4:41 H5:41 E2:44 F2:44 F3:44 G3:44 F1:47 \
    G1:47 G2:47 H2:47 J3:50 J4:50 J5:50 K3:50 H1:53 J1:53 K1:53 K2:53 K4:56 K5:56 L4:56 L5:56 M5:77 M4:83 N4:83 \
    N5:83 P5:83 L2:86 L3:86 M3:86 N3:86 L1:89 M1:89 N1:89 N2:89 P1:92 P2:92 P3:92 P4:92";
const RIGHT: &str = "C18:11 D17:11 E16:11 F16:11 D18:14 E17:14 E18:14 F18:14 F17:17 G16:17 G18:17 H16:17 H17:20 \
    H18:20 J16:20 J17:20 K16:29 K17:29 C20:35 D19:35 D20:35 E19:35 E20:38 F19:38 F20:38 G20:38 G19:41 H20:41 J18:41 \
    K18:41 J19:44 J20:44 K19:44 K20:44 L19:47 L20:47 M19:47 M20:47 L16:50 L17:50 L18:50 M18:50 M17:53 N16:53 N18:53 \
    P17:53 N17:56 P16:56 R16:56 R17:56 T16:77 N19:83 N20:83 P18:83 P19:83 P20:86 R20:86 T20:86 U20:86 R18:89 T18:89 \
    T19:89 U19:89 T17:92 U16:92 U17:92 U18:92";

fn locate(ball: &str) -> Option<Point> {
    let along =
        |edge: &str| edge.split(' ').find_map(|entry| entry.strip_prefix(ball)?.strip_prefix(':')?.parse().ok());
    let horizontal = |edge, y| along(edge).map(|x| Point { x, y });
    let vertical = |edge, x| along(edge).map(|y| Point { x, y });
    horizontal(TOP, 0.0).or(horizontal(BOTTOM, HEIGHT)).or(vertical(LEFT, 0.0)).or(vertical(RIGHT, WIDTH))
}

/// The position of each port that an LPF file locates, by a name such as `uart_rx` or `led[3]`.
pub fn ports(constraints: &str) -> Result<HashMap<&str, Point>, Error> {
    let mut ports = HashMap::new();
    for line in constraints.lines() {
        let words = Vec::from_iter(line.split([' ', '\t', '"', ';']).filter(|word| !word.is_empty()));
        if let ["LOCATE", "COMP", port, "SITE", ball, ..] = words[..] {
            ports
                .insert(port, locate(ball).ok_or_else(|| Error::UnknownBall { port: port.into(), ball: ball.into() })?);
        }
    }
    Ok(ports)
}
