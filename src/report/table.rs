//! Plain text tables.

use comfy_table::{CellAlignment, Table, presets};

/// Columns whose cells all start with a digit or a sign are numbers, and align right.
pub fn table(header: &[&str], rows: Vec<Vec<String>>) -> String {
    let is_number =
        |cell: &String| cell.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
    let numeric: Vec<bool> =
        (0..header.len()).map(|column| rows.iter().all(|row| is_number(&row[column]))).collect();
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (column, is_numeric) in table.column_iter_mut().zip(numeric) {
        column.set_padding((2, 0));
        if is_numeric {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}
