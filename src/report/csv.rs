//! CSV that is safe to open in a spreadsheet.

use crate::text::defused;

pub fn table(header: &[&str], rows: Vec<Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in [header.iter().map(|&cell| cell.into()).collect()].into_iter().chain(rows) {
        writer
            .write_record(row.into_iter().map(|cell| defused(&cell)))
            .expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}
