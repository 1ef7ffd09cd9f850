//! Makes what students and learning systems hand in.

use std::io::Write;

use serde_json::json;

pub type Files = Vec<(String, Vec<u8>)>;

macro_rules! files {
    ($($name:expr => $contents:expr),* $(,)?) => {
        vec![$((String::from($name), Vec::from(AsRef::<[u8]>::as_ref(&$contents)))),*]
    };
}
pub(crate) use files;

/// Names go in as they are, however hostile.
pub fn zip(files: Files) -> Vec<u8> {
    zip_of_raw_names(files.into_iter().map(|(name, contents)| (name.into_bytes(), None, contents)))
}

/// Each entry is a name, the data of its Unicode Path field if it has one, and its contents.
pub fn zip_of_raw_names(
    entries: impl IntoIterator<Item = (Vec<u8>, Option<Vec<u8>>, Vec<u8>)>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, field, contents) in entries {
        let mut file = archive.new_file(rawzip::path::EntryPath::verbatim(name));
        if let Some(field) = field {
            let id = rawzip::extra_fields::ExtraFieldId::INFO_ZIP_UNICODE_PATH;
            file = file.extra_field(id, &field, rawzip::Header::default()).unwrap();
        }
        let (mut entry, config) =
            file.compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = config
            .wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(&contents).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// Overwrites a field of the last entry in a zip's index, `offset` bytes into it.
pub fn patched(mut zip: Vec<u8>, offset: usize, field: &[u8]) -> Vec<u8> {
    let entry = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[entry + offset..][..field.len()].copy_from_slice(field);
    zip
}

/// Its first cell is text, so these are cells 2 and up.
pub fn notebook(cells: &[&str]) -> String {
    let code = cells.iter().map(|cell| {
        json!({"cell_type": "code", "outputs": [], "source": Vec::from_iter(cell.split_inclusive('\n'))})
    });
    let cells = Vec::from_iter(
        [json!({"cell_type": "markdown", "source": "def nextMove"})].into_iter().chain(code),
    );
    json!({"cells": cells, "nbformat": 4}).to_string()
}
