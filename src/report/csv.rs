//! CSV that is safe to open in a spreadsheet.

pub fn table(header: &[&str], rows: Vec<Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in [header.iter().map(|&cell| cell.into()).collect()].into_iter().chain(rows) {
        writer.write_record(row.into_iter().map(defused)).expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

/// A spreadsheet runs a cell that starts like a formula. In much of Europe it also starts a
/// new cell at each semicolon.
fn defused(cell: String) -> String {
    let is_formula = |text: &str| {
        text.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '\t', '\r'])
    };
    if cell.parse::<f64>().is_ok_and(f64::is_finite) {
        return cell;
    }
    let parts = cell
        .split(';')
        .map(|part| if is_formula(part) { format!("'{part}") } else { part.to_owned() });
    parts.collect::<Vec<_>>().join(";")
}
