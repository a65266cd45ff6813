//! The files in a folder or a zip, or one file, behind the same names.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fs::File,
    io::{BufRead, BufReader, Cursor, Read, Seek},
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use crate::text;

/// The most that is held in memory at once. The largest real day of Slack is a thousandth of it.
const LARGEST: u64 = 256 << 20;
const DEEPEST: usize = 8;

#[derive(Clone)]
pub struct Files(Rc<Inner>);

struct Inner {
    path: PathBuf,
    /// By name, with forward slashes.
    files: BTreeMap<String, Place>,
    zip: Option<RefCell<ZipArchive<BufReader<File>>>>,
}

enum Place {
    Disk(PathBuf),
    Zip(usize),
    Memory(String),
}

impl Files {
    pub fn open(path: &Path) -> Result<Files> {
        ensure!(path.exists(), "there is no {}; check the path", path.display());
        let cannot = || format!("cannot read {}", path.display());
        let mut inner = Inner { path: path.to_owned(), files: BTreeMap::new(), zip: None };
        if path.is_dir() {
            inner.walk(path, "", 0).with_context(cannot)?;
            return Ok(Files(Rc::new(inner)));
        }
        let mut file = File::open(path).with_context(cannot)?;
        if !path.is_file() {
            // A pipe can be read only once.
            let content = text::decode(bounded(file)?).with_context(cannot)?;
            return Ok(Files::in_memory(&path.display().to_string(), content));
        }
        let mut start = Vec::new();
        (&mut file).take(4).read_to_end(&mut start).and_then(|_| file.rewind()).with_context(cannot)?;
        match &start[..] {
            [] => bail!("{} is empty; export it again", path.display()),
            b"PK\x03\x04" | b"PK\x05\x06" => inner
                .list_zip(file)
                .with_context(|| format!("{} is a damaged or unfinished zip; download it again", path.display()))?,
            _ => _ = inner.files.insert(String::new(), Place::Disk(path.to_owned())),
        }
        Ok(Files(Rc::new(inner)))
    }

    pub fn in_memory(name: &str, content: String) -> Files {
        let files = BTreeMap::from([(String::new(), Place::Memory(content))]);
        Files(Rc::new(Inner { path: name.into(), files, zip: None }))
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

    /// A file's path, for a message to the user.
    pub fn shown(&self, name: &str) -> String {
        if name.is_empty() { self.0.path.clone() } else { self.0.path.join(name) }.display().to_string()
    }

    pub fn text(&self, name: &str) -> Result<String> {
        self.stream(name, |input| text::decode(bounded(input)?))
    }

    /// Hands a file's bytes to `read`, as UTF-8 with no byte-order mark if they are UTF-16 or have one.
    pub fn stream<T>(&self, name: &str, read: impl FnOnce(&mut dyn BufRead) -> Result<T>) -> Result<T> {
        let decoded = |input: &mut dyn BufRead| match input.fill_buf()? {
            [0xef, 0xbb, 0xbf, ..] => {
                input.consume(3);
                read(input)
            }
            start if text::is_utf16(start) => read(&mut Cursor::new(text::decode(bounded(input)?)?)),
            _ => read(input),
        };
        match (self.0.files.get(name), &self.0.zip) {
            (Some(Place::Disk(path)), _) => decoded(&mut BufReader::new(File::open(path)?)),
            (Some(Place::Memory(content)), _) => decoded(&mut content.as_bytes()),
            (Some(Place::Zip(index)), Some(zip)) => decoded(&mut BufReader::new(zip.borrow_mut().by_index(*index)?)),
            _ => bail!("there is no such file"),
        }
    }
}

impl Inner {
    fn walk(&mut self, folder: &Path, prefix: &str, depth: usize) -> Result<()> {
        for found in std::fs::read_dir(folder)? {
            let found = found?;
            let own: String = found.file_name().to_string_lossy().nfc().collect();
            match found.path() {
                _ if is_hidden(&own) => {}
                path if path.is_dir() && depth < DEEPEST => self.walk(&path, &format!("{prefix}{own}/"), depth + 1)?,
                path if path.is_file() => _ = self.files.insert(format!("{prefix}{own}"), Place::Disk(path)),
                _ => {}
            }
        }
        Ok(())
    }

    fn list_zip(&mut self, file: File) -> Result<()> {
        let mut zip = ZipArchive::new(BufReader::new(file))?;
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index)?;
            // Slack writes UTF-8 names without the flag that says so.
            let name: String = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/").nfc().collect();
            let name = name.trim_start_matches("./");
            if !name.ends_with('/') && !name.split('/').any(is_hidden) {
                self.files.insert(name.to_owned(), Place::Zip(index));
            }
        }
        self.zip = Some(RefCell::new(zip));
        Ok(())
    }
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

fn bounded(input: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(LARGEST + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST, "it is larger than {} MB; split it", LARGEST >> 20);
    Ok(bytes)
}
