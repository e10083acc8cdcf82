//! Opens a table: CSV, TSV, a spreadsheet, JSON or JSON Lines.

use std::path::Path;

use calamine::{Data, DataType, Reader, SheetType};

use crate::{
    BatchError,
    rows::{Line, Row, delimited, from_header, json, rows},
};

/// `wanted` holds the names that the script uses. They find the header where a title stands above it.
pub fn read_rows(path: &Path, wanted: &[String]) -> Result<Vec<Row>, BatchError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let rows = match extension.as_str() {
        "xlsx" | "xlsm" | "xls" | "ods" => sheets(path).and_then(|sheets| rows(from_header(&sheets, wanted), wanted)),
        "json" | "jsonl" | "ndjson" => json(&twe_store::read_text(path)?),
        _ => delimited(&twe_store::read_text(path)?, wanted),
    };
    let rows = rows.and_then(|rows| if rows.is_empty() { Err("it has no rows".into()) } else { Ok(rows) });
    rows.map_err(|cause| BatchError::Table { path: path.into(), cause })
}

fn sheets(path: &Path) -> Result<Vec<Vec<Line>>, String> {
    let cell = |cell: &Data| match (cell, cell.as_datetime()) {
        // A time of day, which has no date.
        (Data::DateTime(days), Some(time)) if days.as_f64() < 1.0 => time.time().to_string(),
        (Data::DateTime(_), Some(time)) => time.to_string().trim_end_matches(" 00:00:00").to_owned(),
        // As a spreadsheet shows it: 0.1 + 0.2 is 0.3.
        (Data::Float(number), _) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        _ => cell.to_string(),
    };
    let mut workbook = calamine::open_workbook_auto(path).map_err(|error| error.to_string())?;
    let tables = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> = tables.map(|sheet| sheet.name.clone()).collect();
    let sheet = |name: &String| {
        let cells = workbook.worksheet_range(name).map_err(|error| format!("sheet `{name}`: {error}"))?;
        let first = cells.start().map_or(0, |(row, _)| row as usize) + 1;
        Ok((first..).zip(cells.rows().map(|row| row.iter().map(cell).collect())).collect())
    };
    names.iter().map(sheet).collect()
}
