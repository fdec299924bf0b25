//! A floorplan as text: a picture of the chip, and a legend.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::chip::{Block, COLUMNS, ROWS};
use crate::plan::{FREE, Unit};
use crate::{Error, Floorplan};

/// The word for each kind of block.
const KEYWORDS: [&str; 2] = ["ram", "mult"];
/// Stands for the top module, whose name is empty.
const TOP: &str = "*";

const PICTURE: &str = "\
# A floorplan of hal6 on the ECP5-85F. `hal6 floorplan` makes one, and `hal6 synth --floorplan` uses it.
#
# This is the chip from above. Each row of block RAMs or multipliers has its tiles' Y, and then a unit's mark for
# each site. A dot is a free site.
";

const LEGEND: &str = "
# A cell belongs to the longest of these names that its own starts with; * stands for any name. The numbers say which
# cell each of the unit's sites takes, column by column. Cells count from 0 in the order of their names, and take the
# sites in that order where there are no numbers.
";

impl Display for Floorplan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(PICTURE)?;
        for (&(block, y), marks) in ROWS.iter().zip(&self.marks) {
            writeln!(f, "{:4} {y} {}", KEYWORDS[block as usize], String::from_iter(marks))?;
        }
        f.write_str(LEGEND)?;
        for unit in &self.units {
            write!(f, "unit {} {}", unit.mark, if unit.name.is_empty() { TOP } else { &unit.name })?;
            for (keyword, order) in KEYWORDS.iter().zip(&unit.orders).filter(|(_, order)| !order.is_sorted()) {
                write!(f, "  {keyword}")?;
                order.iter().try_for_each(|cell| write!(f, " {cell}"))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl FromStr for Floorplan {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let at = |line| move |problem| Error::Syntax { line, problem };
        let numbered = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let mut lines = numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));

        let mut plan = Self { marks: [[FREE; COLUMNS]; ROWS.len()], units: Vec::new() };
        let mut row_lines = Vec::new();
        for (marks, (block, y)) in plan.marks.iter_mut().zip(ROWS) {
            let (number, line) = lines.next().unwrap_or((text.lines().count() + 1, ""));
            *marks = row(line, block, y).map_err(at(number))?;
            row_lines.push(number);
        }
        for (number, line) in lines {
            plan.units.push(unit(line, &plan).map_err(at(number))?);
        }
        for (marks, number) in plan.marks.iter().zip(row_lines) {
            let is_known = |mark: char| mark == FREE || plan.units.iter().any(|unit| unit.mark == mark);
            if let Some(mark) = marks.iter().find(|&&mark| !is_known(mark)) {
                return Err(at(number)(format!("no unit has the mark {mark}")));
            }
        }
        Ok(plan)
    }
}

/// Reads a line of the picture.
fn row(line: &str, block: Block, y: usize) -> Result<[char; COLUMNS], String> {
    let keyword = KEYWORDS[block as usize];
    match Vec::from_iter(line.split_whitespace())[..] {
        [kind, tile, marks] if kind == keyword && tile.parse() == Ok(y) => (Vec::from_iter(marks.chars()).try_into())
            .map_err(|marks: Vec<_>| {
                format!("the row has {} marks, and the chip has {COLUMNS} sites there", marks.len())
            }),
        _ => Err(format!("expected `{keyword} {y}` and that row's marks")),
    }
}

/// Reads a line of the legend, given the picture and the lines before.
fn unit(line: &str, plan: &Floorplan) -> Result<Unit, String> {
    let words = Vec::from_iter(line.split_whitespace());
    let ["unit", mark, name, ref lists @ ..] = words[..] else {
        return Err("expected `unit`, a mark and a name".into());
    };
    let mark = mark.parse().ok().filter(|&mark| mark != FREE).ok_or("a mark is one character, other than a dot")?;
    let name = if name == TOP { "" } else { name };
    if plan.units.iter().any(|unit| unit.mark == mark || unit.name == name) {
        return Err("an earlier unit has the same mark or name".into());
    }

    let mut orders = Block::ALL.map(|block| Vec::from_iter(0..plan.marked(block, mark).count()));
    for list in lists.chunk_by(|_, word| !KEYWORDS.contains(word)) {
        let kind = KEYWORDS.iter().position(|&keyword| keyword == list[0]);
        let kind = kind.ok_or_else(|| format!("expected `ram` or `mult`, not `{}`", list[0]))?;
        let order = Vec::from_iter(list[1..].iter().map_while(|word| word.parse().ok()));
        let sites = orders[kind].len();
        if list.len() - 1 != sites || !(0..sites).all(|cell| order.contains(&cell)) {
            let (keyword, plural) = (list[0], Block::ALL[kind].plural());
            return Err(format!(
                "the picture gives {mark} {sites} {plural}, so `{keyword}` needs each number below {sites} once"
            ));
        }
        orders[kind] = order;
    }
    Ok(Unit { mark, name: name.into(), orders })
}
