//! Rows of variables, from CSV, TSV, spreadsheets, JSON and JSON Lines.

use std::path::Path;

use calamine::{Data, DataType, Reader};
use serde_json::Value;
use twe_script::{Vars, same_name};

use crate::BatchError;

pub struct Row {
    /// Where a person would look for it: "row 3" as a spreadsheet counts.
    pub label: String,
    /// Its values, or what is wrong with it.
    pub vars: Result<Vars, String>,
}

/// A row's number and its cells.
type Line = (usize, Vec<String>);

/// `wanted` holds the names that the script uses. They find the header where a title stands above it.
pub fn read_rows(path: &Path, wanted: &[String]) -> Result<Vec<Row>, BatchError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let rows = match extension.as_str() {
        "xlsx" | "xlsm" | "xls" | "ods" => sheets(path).and_then(|sheets| best(sheets, wanted)),
        "json" | "jsonl" | "ndjson" => json(&twe_store::read_text(path)?),
        _ => {
            let text = twe_store::read_text(path)?;
            best(b",;\t|".iter().map(|delimiter| delimited(&text, *delimiter)).collect(), wanted)
        }
    };
    let rows = rows.and_then(|rows| if rows.is_empty() { Err("it has no rows".into()) } else { Ok(rows) });
    rows.map_err(|cause| BatchError::Table { path: path.into(), cause })
}

fn delimited(text: &str, delimiter: u8) -> Vec<Line> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let line = |record: csv::StringRecord| {
        (record.position().map_or(0, |at| at.line() as usize), record.iter().map(str::to_owned).collect())
    };
    reader.records().flatten().map(line).collect()
}

fn sheets(path: &Path) -> Result<Vec<Vec<Line>>, String> {
    let cell = |cell: &Data| match (cell, cell.as_datetime()) {
        (Data::DateTime(_), Some(time)) => time.to_string().trim_end_matches(" 00:00:00").to_owned(),
        // As a spreadsheet shows it: 0.1 + 0.2 is 0.3.
        (Data::Float(number), _) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        _ => cell.to_string(),
    };
    let mut workbook = calamine::open_workbook_auto(path).map_err(|error| error.to_string())?;
    let sheet = |(_, cells): (String, calamine::Range<Data>)| {
        let first = cells.start().map_or(0, |(row, _)| row as usize) + 1;
        (first..).zip(cells.rows().map(|row| row.iter().map(cell).collect())).collect()
    };
    Ok(workbook.worksheets().into_iter().map(sheet).collect())
}

/// The rows under the line, of any of these readings of a file, that names most of what is wanted.
fn best(readings: Vec<Vec<Line>>, wanted: &[String]) -> Result<Vec<Row>, String> {
    let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.trim().is_empty()).count();
    let named =
        |cells: &[String]| cells.iter().filter(|cell| wanted.iter().any(|name| same_name(name, cell.trim()))).count();
    let candidates = readings.iter().flat_map(|lines| (0..lines.len().min(30)).map(|at| &lines[at..]));
    let score = |lines: &&[Line]| {
        (named(&lines[0].1), if named(&lines[0].1) > 0 { filled(&lines[0].1) } else { filled(&lines[0].1).min(2) })
    };
    let Some([(_, header), lines @ ..]) = candidates.rev().max_by_key(score) else { return Ok(Vec::new()) };
    let names: Vec<_> = header.iter().map(|name| name.trim()).collect();
    let twice = names
        .iter()
        .enumerate()
        .find(|(at, name)| named(&header[*at..=*at]) > 0 && names[..*at].iter().any(|it| same_name(it, name)));
    if let Some((_, name)) = twice {
        return Err(format!("two columns are called `{name}`"));
    }
    let row = |(number, cells): &Line| {
        let value = |at: usize| Value::from(cells.get(at).map_or("", |cell| cell.trim()).replace("\r\n", "\n"));
        let vars = match filled(cells.get(names.len()..).unwrap_or_default()) {
            0 => Ok(names
                .iter()
                .enumerate()
                .filter(|(_, name)| !name.is_empty())
                .map(|(at, name)| (*name, value(at)))
                .collect()),
            _ => Err(format!(
                "it has {} cells, and the header has {}; quote a cell that holds the separator",
                cells.len(),
                names.len()
            )),
        };
        Row { label: format!("row {number}"), vars }
    };
    // A header that comes again is from files that were joined.
    Ok(lines.iter().filter(|(_, cells)| filled(cells) > 0 && cells != header).map(row).collect())
}

/// A list of objects, or objects one after another.
fn json(text: &str) -> Result<Vec<Row>, String> {
    let values: Vec<Value> = serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(|error| error.to_string())?;
    let values = values.into_iter().flat_map(|value| if let Value::Array(items) = value { items } else { vec![value] });
    let row = |(value, number): (Value, usize)| Row {
        label: format!("row {number}"),
        vars: if let Value::Object(object) = value {
            Ok(object.into_iter().collect())
        } else {
            Err("it is not an object".into())
        },
    };
    Ok(values.zip(1..).map(row).collect())
}
