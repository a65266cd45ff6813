//! The properties of a message, a recipient or an attachment in a .msg file, as [MS-OXMSG] lays them out.

use std::{
    cell::{Cell, RefCell},
    io::{Cursor, Read},
};

use cfb::CompoundFile;
use chrono::{DateTime, Utc};
use encoding_rs::{Encoding, UTF_16LE, WINDOWS_1252};

const CODE_PAGE: u16 = 0x3ffd;
const LOCALE: u16 = 0x3ff1;
/// Seconds from 1601, where Windows starts to count, to 1970.
const EPOCH: i64 = 11_644_473_600;

/// A .msg file, which is a small file system of storages and streams.
pub struct Compound {
    file: RefCell<CompoundFile<Cursor<Vec<u8>>>>,
    /// How many more bytes may be read. The streams of a damaged file can all be the same large one.
    room: Cell<u64>,
}

/// A message, a recipient or an attachment.
pub struct Item<'f> {
    compound: &'f Compound,
    /// Of its storage, ending in a slash.
    path: String,
    /// The properties of fixed size: 16 bytes each.
    fixed: Vec<u8>,
    /// Of its strings, where they are not Unicode.
    encoding: &'static Encoding,
}

impl Compound {
    pub fn open(bytes: Vec<u8>) -> Option<Compound> {
        let room = Cell::new(bytes.len() as u64 * 4);
        Some(Compound { file: RefCell::new(CompoundFile::open(Cursor::new(bytes)).ok()?), room })
    }

    fn stream(&self, path: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.borrow_mut().open_stream(path).ok()?.take(self.room.get()).read_to_end(&mut bytes).ok()?;
        self.room.set(self.room.get() - bytes.len() as u64);
        Some(bytes)
    }
}

impl<'f> Item<'f> {
    pub fn top(compound: &'f Compound) -> Item<'f> {
        let item = Item::at(compound, "/".to_owned(), 32, WINDOWS_1252);
        let page = item.number(CODE_PAGE).or(item.number(LOCALE).map(code_page_of));
        Item { encoding: page.and_then(encoding).unwrap_or(WINDOWS_1252), ..item }
    }

    /// `header` is how many bytes stand before its first property.
    fn at(compound: &'f Compound, path: String, header: usize, encoding: &'static Encoding) -> Item<'f> {
        let stream = compound.stream(&format!("{path}__properties_version1.0")).unwrap_or_default();
        Item { compound, path, fixed: stream.get(header..).unwrap_or_default().to_vec(), encoding }
    }

    pub fn recipients(&self) -> Vec<Item<'f>> {
        self.children("__recip_")
    }

    pub fn attachments(&self) -> Vec<Item<'f>> {
        self.children("__attach_")
    }

    /// The mail that an attachment is.
    pub fn embedded(&self) -> Option<Item<'f>> {
        let path = format!("{}__substg1.0_3701000D/", self.path);
        let is_there = self.compound.file.borrow().is_stream(format!("{path}__properties_version1.0"));
        is_there.then(|| Item::at(self.compound, path, 24, self.encoding))
    }

    fn children(&self, prefix: &str) -> Vec<Item<'f>> {
        let mut names: Vec<String> = match self.compound.file.borrow().read_storage(&self.path) {
            Ok(entries) => entries.map(|entry| entry.name().to_owned()).filter(|it| it.starts_with(prefix)).collect(),
            Err(_) => Vec::new(),
        };
        names.sort();
        names.iter().map(|name| Item::at(self.compound, format!("{}{name}/", self.path), 8, self.encoding)).collect()
    }

    pub fn bytes(&self, tag: u16) -> Option<Vec<u8>> {
        self.stream(tag, "0102")
    }

    /// `None` if it is blank.
    pub fn text(&self, tag: u16) -> Option<String> {
        let decoded =
            |kind, encoding: &'static Encoding| Some(encoding.decode(&self.stream(tag, kind)?).0.into_owned());
        let text = decoded("001F", UTF_16LE).or_else(|| decoded("001E", self.encoding))?;
        Some(text.trim_end_matches('\0').trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// A property that each file gives a tag of its own, by its fixed number.
    pub fn named_text(&self, number: u32) -> Option<String> {
        let entries = self.compound.stream("/__nameid_version1.0/__substg1.0_00030102")?;
        let entry = entries.as_chunks::<8>().0.iter().find(|it| it[..4] == number.to_le_bytes() && it[4] & 1 == 0)?;
        self.text(0x8000 | u16::from_le_bytes([entry[6], entry[7]]))
    }

    pub fn number(&self, tag: u16) -> Option<u32> {
        self.value(tag).map(|value| value as u32)
    }

    pub fn time(&self, tag: u16) -> Option<DateTime<Utc>> {
        let seconds = (self.value(tag)? / 10_000_000).cast_signed() - EPOCH;
        // Outlook writes "none" as the year 4501.
        DateTime::from_timestamp(seconds, 0).filter(|_| (86_400..1 << 33).contains(&seconds))
    }

    fn value(&self, tag: u16) -> Option<u64> {
        let entry = self.fixed.as_chunks::<16>().0.iter().find(|entry| entry[2..4] == tag.to_le_bytes())?;
        entry.last_chunk().copied().map(u64::from_le_bytes)
    }

    fn stream(&self, tag: u16, kind: &str) -> Option<Vec<u8>> {
        self.compound.stream(&format!("{}__substg1.0_{tag:04X}{kind}", self.path))
    }
}

/// By Windows' number for it.
pub fn encoding(code_page: u32) -> Option<&'static Encoding> {
    let label = match code_page {
        932 => "shift_jis".to_owned(),
        936 | 54936 => "gb18030".to_owned(),
        949 | 51949 => "euc-kr".to_owned(),
        950 => "big5".to_owned(),
        20866 => "koi8-r".to_owned(),
        28591..=28605 => format!("iso-8859-{}", code_page - 28590),
        50220..=50222 => "iso-2022-jp".to_owned(),
        65001 => "utf-8".to_owned(),
        _ => format!("windows-{code_page}"),
    };
    Encoding::for_label(label.as_bytes())
}

/// The code page that Windows uses for a locale. The low ten bits are its language.
fn code_page_of(locale: u32) -> u32 {
    match (locale, locale & 0x3ff) {
        (0x0404 | 0x0c04, _) => 950,
        (_, 0x04) => 936,
        (_, 0x11) => 932,
        (_, 0x12) => 949,
        (_, 0x1e) => 874,
        (_, 0x05 | 0x0e | 0x15 | 0x18 | 0x1a | 0x1b | 0x24) => 1250,
        (_, 0x02 | 0x19 | 0x22 | 0x23) => 1251,
        (_, 0x08) => 1253,
        (_, 0x1f) => 1254,
        (_, 0x0d) => 1255,
        (_, 0x01) => 1256,
        (_, 0x25..=0x27) => 1257,
        _ => 1252,
    }
}
