//! Where the ECP5-85F's block RAMs and multipliers are, in nextpnr's grid of tiles.

/// The last tile's X. The first is 0, on the left.
pub const WIDTH: f32 = 126.0;
/// The last tile's Y. The first is 0, at the top.
pub const HEIGHT: f32 = 95.0;

/// A position, in tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    /// The Manhattan distance.
    pub fn distance(self, other: Self) -> f32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }
}

/// A kind of hard block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Ram,
    Multiplier,
}

impl Block {
    pub const ALL: [Self; 2] = [Self::Ram, Self::Multiplier];

    /// The kind that a type of cell in a netlist is.
    pub fn of(cell_type: &str) -> Option<Self> {
        match cell_type {
            "DP16KD" => Some(Self::Ram),
            "MULT18X18D" => Some(Self::Multiplier),
            _ => None,
        }
    }

    pub fn plural(self) -> &'static str {
        ["block RAMs", "multipliers"][self as usize]
    }

    /// The sites of this kind, column by column.
    pub fn sites(self) -> impl Iterator<Item = Site> {
        let all = (0..COLUMNS).flat_map(|column| (0..ROWS.len()).map(move |row| Site { row, column }));
        all.filter(move |site| ROWS[site.row].0 == self)
    }
}

/// Each row of sites from the top: its kind and its tiles' Y.
pub const ROWS: [(Block, usize); 7] = [
    (Block::Multiplier, 10),
    (Block::Ram, 22),
    (Block::Multiplier, 34),
    (Block::Ram, 46),
    (Block::Multiplier, 58),
    (Block::Ram, 70),
    (Block::Ram, 82),
];

/// A row's sites come in fours, which start at these tiles' X.
const FOURS: [usize; 13] = [4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114];

/// The sites in a row.
pub const COLUMNS: usize = 4 * FOURS.len();

/// The location of one hard block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub row: usize,
    pub column: usize,
}

impl Site {
    /// How many tiles the site is from the start of its four.
    fn offset(self) -> usize {
        match ROWS[self.row].0 {
            Block::Ram => 2 * (self.column % 4),
            Block::Multiplier => [0, 1, 4, 5][self.column % 4],
        }
    }

    fn x(self) -> usize {
        FOURS[self.column / 4] + self.offset()
    }

    pub fn point(self) -> Point {
        Point { x: self.x() as f32, y: ROWS[self.row].1 as f32 }
    }

    /// nextpnr's name for the site.
    pub fn bel(self) -> String {
        match ROWS[self.row] {
            (Block::Ram, y) => format!("X{}/Y{y}/EBR{}", self.x(), self.column % 4),
            (Block::Multiplier, y) => format!("X{}/Y{y}/MULT18_{}", self.x(), self.offset()),
        }
    }
}
