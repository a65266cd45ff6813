//! The files in a folder or a zip, or one file, behind the same names.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::lines::plain;
use crate::text;

/// The most that is held in memory at once. The largest real day of Slack is a thousandth of it.
const LARGEST: u64 = 256 << 20;
const DEEPEST: usize = 8;
/// How many zips may be around a file.
const MOST_ZIPS: usize = 2;
/// How many times its own size a zip may unpack to.
const MOST_EXPANSION: u64 = 200;
/// Any zip may unpack to this many bytes, however small it is.
const ALWAYS_UNPACKED: u64 = 32 << 20;

/// Cheap to clone. One file may be read while another is open, as an attachment is in the middle of its chat.
#[derive(Clone)]
pub struct Files(Rc<Inner>);

#[derive(Default)]
struct Inner {
    path: PathBuf,
    /// By name, with forward slashes.
    files: BTreeMap<String, Location>,
    zip: Option<ZipArchive<SharedFile>>,
    /// How many other zips it is inside.
    zips: usize,
}

enum Location {
    Disk(PathBuf),
    Zip(usize),
    Memory(Vec<u8>),
}

/// An open file, in which each clone has a position of its own.
#[derive(Clone)]
struct SharedFile {
    file: Rc<File>,
    position: u64,
}

impl Files {
    pub fn open(path: &Path) -> Result<Files> {
        ensure!(path.exists(), "there is no {}; check the path", path.display());
        let cannot = || format!("cannot read {}", path.display());
        let mut inner = Inner { path: path.to_owned(), ..Inner::default() };
        if path.is_dir() {
            inner.walk(path).with_context(cannot)?;
            return Ok(Files(Rc::new(inner)));
        }
        let mut file = File::open(path).with_context(cannot)?;
        if !path.is_file() {
            // A pipe can be read only once.
            return Ok(Files::in_memory(&path.display().to_string(), bounded(file, LARGEST).with_context(cannot)?));
        }
        let mut start = Vec::new();
        (&mut file).take(4).read_to_end(&mut start).and_then(|_| file.rewind()).with_context(cannot)?;
        match &start[..] {
            [] => bail!("{} is empty; export it again", path.display()),
            _ if is_zip(&start) => inner.list_zip(file).with_context(|| format!("cannot import {}", path.display()))?,
            _ => _ = inner.files.insert(String::new(), Location::Disk(path.to_owned())),
        }
        Ok(Files(Rc::new(inner)))
    }

    /// A zip that is one of these files.
    pub fn open_zip(&self, name: &str) -> Result<Files> {
        let zips = self.0.zips + usize::from(self.0.zip.is_some());
        ensure!(zips < MOST_ZIPS, "it is a zip inside {MOST_ZIPS} others; unpack it first");
        let file = match self.0.files.get(name) {
            Some(Location::Disk(path)) => File::open(path)?,
            _ => self.stream(name, |input| {
                let mut copy = tempfile::tempfile()?;
                Ok(io::copy(input, &mut copy).map(|_| copy)?)
            })?,
        };
        let mut inner = Inner { path: self.shown(name).into(), zips, ..Inner::default() };
        inner.list_zip(file)?;
        // Office's documents are zips too.
        if inner.files.contains_key("[Content_Types].xml") {
            inner.files.clear();
        }
        Ok(Files(Rc::new(inner)))
    }

    pub fn in_memory(name: &str, content: impl Into<Vec<u8>>) -> Files {
        let files = BTreeMap::from([(String::new(), Location::Memory(content.into()))]);
        Files(Rc::new(Inner { path: name.into(), files, ..Inner::default() }))
    }

    /// In order. A file that was given by itself has the empty name.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.files.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.files.contains_key(name)
    }

    /// The name of the folder or zip itself.
    pub fn own_name(&self) -> String {
        let whole = self.0.path.canonicalize().unwrap_or_else(|_| self.0.path.clone());
        let name = if self.0.zip.is_some() { whole.file_stem() } else { whole.file_name() };
        name.unwrap_or_default().to_string_lossy().nfc().collect()
    }

    /// A file's own name, and that of the folder or zip that it is in.
    pub fn own_names(&self, name: &str) -> (String, String) {
        let around =
            || self.0.path.canonicalize().ok()?.parent()?.file_name()?.to_str().map(|name| name.nfc().collect());
        let mut parts = name.rsplit('/').map(str::to_owned);
        match name {
            "" => (self.own_name(), around().unwrap_or_default()),
            _ => (parts.next().unwrap_or_default(), parts.next().unwrap_or_else(|| self.own_name())),
        }
    }

    /// A file's path, for a message to the user.
    pub fn shown(&self, name: &str) -> String {
        if name.is_empty() { self.0.path.clone() } else { self.0.path.join(name) }.display().to_string()
    }

    pub fn text(&self, name: &str) -> Result<String> {
        self.stream(name, |input| text::decode(bounded(input, LARGEST)?))
    }

    /// Hands a file's bytes to `read`, made [`plain`].
    pub fn stream<T>(&self, name: &str, read: impl FnOnce(&mut dyn BufRead) -> Result<T>) -> Result<T> {
        self.raw(name, |input| read(&mut *plain(input)?))
    }

    /// A file that is not text. Fails if it has more bytes than `most`.
    pub fn bytes(&self, name: &str, most: u64) -> Result<Vec<u8>> {
        self.raw(name, |input| bounded(input, most))
    }

    fn raw<T>(&self, name: &str, read: impl FnOnce(&mut dyn BufRead) -> Result<T>) -> Result<T> {
        match (self.0.files.get(name), &self.0.zip) {
            (Some(Location::Disk(path)), _) => read(&mut BufReader::new(File::open(path)?)),
            (Some(Location::Memory(content)), _) => read(&mut &content[..]),
            (Some(Location::Zip(index)), Some(zip)) => {
                let mut zip = zip.clone();
                let entry = zip.by_index(*index)?;
                // One byte more than it should hold, so that the reader gets to the end and compares the checksum.
                let size = entry.size().saturating_add(1);
                read(&mut BufReader::new(entry.take(size)))
            }
            _ => bail!("there is no such file"),
        }
    }
}

impl Inner {
    fn walk(&mut self, folder: &Path) -> Result<()> {
        let walk = WalkDir::new(folder).follow_links(true).min_depth(1).max_depth(DEEPEST + 1).into_iter();
        for found in walk.filter_entry(|found| !is_hidden(&found.file_name().to_string_lossy())) {
            match found {
                Ok(found) if found.file_type().is_file() => {
                    let name = text::slashed(found.relative_path()).nfc().collect();
                    self.files.insert(name, Location::Disk(found.into_path()));
                }
                // A link that leads nowhere, or in a circle, is passed over.
                Err(error) if error.io_error().is_some() && error.path().is_none_or(Path::exists) => bail!(error),
                _ => {}
            }
        }
        Ok(())
    }

    fn list_zip(&mut self, file: File) -> Result<()> {
        let damaged = "it is a damaged or unfinished zip; download it again";
        let mut room = file.metadata()?.len().saturating_mul(MOST_EXPANSION).max(ALWAYS_UNPACKED);
        let mut zip = ZipArchive::new(SharedFile { file: Rc::new(file), position: 0 }).context(damaged)?;
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).context(damaged)?;
            room = room.checked_sub(entry.size()).with_context(|| {
                format!("it unpacks to more than {MOST_EXPANSION} times its size; if you trust it, unpack it first")
            })?;
            // Slack writes UTF-8 names without the flag that says so.
            let name: String = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/").nfc().collect();
            let name = name.trim_start_matches("./");
            if !name.ends_with('/') && !name.split('/').any(is_hidden) {
                self.files.insert(name.to_owned(), Location::Zip(index));
            }
        }
        self.zip = Some(zip);
        Ok(())
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = &*self.file;
        file.seek(SeekFrom::Start(self.position))?;
        let length = file.read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let mut file = &*self.file;
        file.seek(SeekFrom::Start(self.position))?;
        self.position = file.seek(to)?;
        Ok(self.position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.position)
    }
}

pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

/// The start of a name, up to and including its last slash.
pub fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |slash| slash + 1)]
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

fn bounded(input: impl Read, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(most + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= most, "it is larger than {} MB; split it", most >> 20);
    Ok(bytes)
}
