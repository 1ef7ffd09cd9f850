//! Writes zips.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};

pub struct Zip<W: Write>(ZipArchiveWriter<W>);

impl<W: Write> Zip<W> {
    pub fn new(destination: W) -> Zip<W> {
        Zip(ZipArchiveWriter::new(destination))
    }

    pub fn add(&mut self, name: &str, contents: &[u8], unix_time: i64) -> io::Result<()> {
        let file = self.0.new_file(name).compression_method(CompressionMethod::DEFLATE);
        let file = file.last_modified(UtcDateTime::from_unix(unix_time));
        let (mut entry, config) =
            file.unix_permissions(0o100644).start().map_err(io::Error::other)?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(contents)?;
        let (encoder, descriptor) = writer.finish().map_err(io::Error::other)?;
        encoder.finish()?;
        entry.finish(descriptor).map(drop).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.finish().map_err(io::Error::other)
    }
}
