//! Turns the bytes of a zip entry's name into a path.
//!
//! Windows writes names in the code page of its language, and does not say which one that is. The
//! code in the zip settles it: the right code page gives the names that the code spells out.
//!
//! A name is read from its Unicode Path field, or else as UTF-8, or else in that code page, or else
//! in code page 437.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, IBM866, SHIFT_JIS, UTF_8};
use itertools::Itertools;
use oem_cp::code_table::DECODING_TABLE_CP437;
use rawzip::ZipFileHeaderRecord;
use rawzip::extra_fields::ExtraFieldId;
use regex_lite::Regex;

use super::junk::is_junk_in_archive;
use super::listing::LONGEST_FILE_NAME;
use super::names::{self, non_ascii_words, pattern};
use super::notebook::Notebook;
use super::scan::MOST_BYTES_SCANNED;
use super::source::FileSource;

/// Far past the limit on a bot's paths, so a name that is cut here is refused later, with its owner's.
const LONGEST_NAME: usize = 4096;
/// How many names, how many files of code and how much code are read to choose the code page.
const MOST_SAMPLES: usize = 2000;
const MOST_BYTES_OF_CODE: u64 = 16 << 20;
/// The first three use the byte of a backslash as the second half of some characters.
const CODE_PAGES: [&Encoding; 5] = [SHIFT_JIS, BIG5, GBK, EUC_KR, IBM866];

static CODING_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:.*\n)?[ \t]*#.*coding[:=][ \t]*([-\w.]+)"));

/// Collects what is needed to choose the code page, in one pass over the zip's index.
#[derive(Default)]
pub struct NameSamples {
    /// The names of files and folders that are not ASCII, and whose encoding the zip does not state.
    unclear: BTreeSet<Vec<u8>>,
    code: Vec<(PathBuf, FileSource)>,
    /// What each name has before its first backslash. Two different ones are enough to keep.
    first_folders: BTreeSet<Vec<u8>>,
}

impl NameSamples {
    pub fn add(&mut self, entry: &ZipFileHeaderRecord, source: impl FnOnce() -> FileSource) {
        let name = raw_name(entry);
        if self.first_folders.len() < 2 {
            self.first_folders.extend(name.split(|&byte| byte == b'\\').next().map(Vec::from));
        }
        if !name.is_ascii() && stated_name(entry).is_none() {
            let parts = name.split(|&byte| byte == b'/').filter(|part| !part.is_ascii());
            let room = MOST_SAMPLES - self.unclear.len();
            self.unclear.extend(parts.take(room).map(Vec::from));
        }
        if self.code.len() < MOST_SAMPLES {
            let path = PathBuf::from(&*String::from_utf8_lossy(name));
            if names::is_code(&path) && !is_junk_in_archive(&path) {
                self.code.push((path, source()));
            }
        }
    }

    pub fn into_decoder(self) -> NameDecoder {
        if self.unclear.is_empty() {
            return NameDecoder::default();
        }
        let mut decoder = NameDecoder { code_page: None, words: self.words_in_code() };
        let code_pages = [None].into_iter().chain(CODE_PAGES.map(Some));
        // Of code pages that are equally good, the first one wins.
        let best = code_pages.rev().max_by_key(|&code_page| {
            decoder.code_page = code_page;
            self.score(&decoder)
        });
        NameDecoder { code_page: best.flatten(), ..decoder }
    }

    /// Gives how much of the names the code spells out, and then how few of them look broken.
    fn score(&self, decoder: &NameDecoder) -> (usize, Reverse<usize>) {
        let texts = self.unclear.iter().map(|part| decoder.text_of(part)).collect_vec();
        let words = texts.iter().flat_map(|text| non_ascii_words(text));
        let spelt_out = words.filter(|word| decoder.is_in_code(word)).map(str::len).sum();
        // A backslash is rarely a separator, unless it follows one folder that holds everything.
        let has_one_folder = self.first_folders.len() == 1;
        let faults =
            texts.iter().flat_map(|text| text.split('\\').enumerate()).map(|(at, name)| {
                let is_cut_off = at > 0 && (!has_one_folder || name.starts_with('.'));
                usize::from(is_cut_off || name.len() > LONGEST_FILE_NAME)
            });
        (spelt_out, Reverse(faults.sum()))
    }

    fn words_in_code(&self) -> HashSet<String> {
        let (mut words, mut room) = (HashSet::new(), MOST_BYTES_OF_CODE);
        for (name, source) in &self.code {
            let most = if names::is_notebook(name) { room } else { room.min(MOST_BYTES_SCANNED) };
            room -= source.size().min(most);
            // A file that cannot be read is reported later, when it is copied.
            let code = code_in(name, &source.read(most).unwrap_or_default());
            words.extend(non_ascii_words(&code).map(str::to_lowercase));
        }
        words
    }
}

fn code_in(name: &Path, bytes: &[u8]) -> String {
    if names::is_notebook(name) {
        return Notebook::read(bytes).map(|notebook| notebook.all_text()).unwrap_or_default();
    }
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(500)]);
    let declared = CODING_LINE.captures(&start).and_then(|line| match &*line[1].to_lowercase() {
        "cp932" => Some(SHIFT_JIS),
        "cp936" => Some(GBK),
        "cp949" | "euc_kr" => Some(EUC_KR),
        "cp950" => Some(BIG5),
        label => Encoding::for_label(label.as_bytes()),
    });
    declared.unwrap_or(UTF_8).decode(bytes).0.into_owned()
}

#[derive(Default)]
pub struct NameDecoder {
    /// `None` stands for code page 437, which is the zip format's own.
    code_page: Option<&'static Encoding>,
    /// The words in the zip's code that are not ASCII, in lower case.
    words: HashSet<String>,
}

impl NameDecoder {
    /// Gives the entry's path, and whether it is a folder. The path stays inside: `..`, a root and
    /// a drive are dropped, as `unzip` drops them.
    pub fn path_of(&self, entry: &ZipFileHeaderRecord) -> (PathBuf, bool) {
        let name = stated_name(entry).map(Cow::from).unwrap_or_else(|| {
            let parts = raw_name(entry).split(|&byte| byte == b'/');
            parts.map(|part| self.text_of(part)).join("/").into()
        });
        let is_drive = |part: &str| part.len() == 2 && part.ends_with(':');
        let parts = name.split(['/', '\\', '\0']);
        let parts = parts.filter(|&part| !["", ".", ".."].contains(&part) && !is_drive(part));
        (parts.collect(), name.ends_with(['/', '\\']))
    }

    fn is_in_code(&self, word: &str) -> bool {
        self.words.contains(&word.to_lowercase())
    }

    fn text_of<'a>(&self, part: &'a [u8]) -> Cow<'a, str> {
        let in_code_page = self.code_page.and_then(|code_page| {
            let text = code_page.decode_without_bom_handling_and_without_replacement(part)?;
            // Some characters have two codes, and two names must not become one.
            (code_page.encode(&text).0 == part).then_some(text)
        });
        let is_spelt_out = |text: &str| non_ascii_words(text).all(|word| self.is_in_code(word));
        match (str::from_utf8(part), in_code_page) {
            // A short name in a code page can be valid UTF-8 by chance.
            (Ok(utf8), Some(text)) if is_spelt_out(&text) && !is_spelt_out(utf8) => text,
            // macOS writes UTF-8 without saying so.
            (Ok(utf8), _) => utf8.into(),
            (Err(_), Some(text)) => text,
            (Err(_), None) => {
                oem_cp::decode_string_complete_table(part, &DECODING_TABLE_CP437).into()
            }
        }
    }
}

fn raw_name<'a>(entry: &'a ZipFileHeaderRecord) -> &'a [u8] {
    let name = entry.file_path().as_bytes();
    &name[..name.len().min(LONGEST_NAME)]
}

/// Gives the name if the zip says that it is UTF-8, with a Unicode Path field or with its flag.
fn stated_name<'a>(entry: &'a ZipFileHeaderRecord) -> Option<&'a str> {
    let mut fields = entry.extra_fields();
    let field = fields.find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    let in_field = field.and_then(|(_, field)| {
        // The checksum differs if a tool has renamed the entry and left the field as it was.
        let checksum = rawzip::crc32(entry.file_path().as_bytes()).to_le_bytes();
        let name = field.strip_prefix(&[1])?.strip_prefix(&checksum)?;
        str::from_utf8(name).ok().filter(|name| (1..=LONGEST_NAME).contains(&name.len()))
    });
    in_field.or_else(|| str::from_utf8(raw_name(entry)).ok().filter(|_| entry.flags().is_utf8()))
}
