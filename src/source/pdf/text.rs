//! Follows a page's drawing operations far enough to know which words stand where.

use std::{collections::HashMap, rc::Rc};

use hayro_syntax::{
    Pdf,
    content::UntypedIter,
    object::{self, Array, Dict, Name, Object, Stream},
    page::{Page, Resources},
};

use super::{
    font::Font,
    layout::{self, Matrix, Run},
};

const MOST_PAGES: usize = 50;
const LONGEST: usize = 100_000;
/// How deep forms may be drawn within forms.
const DEEPEST: usize = 4;
/// Of one page, its forms included.
const MOST_OPERATIONS: usize = 1_000_000;

#[derive(Clone)]
struct State {
    transform: Matrix,
    font: Option<Rc<Font>>,
    size: f64,
    leading: f64,
    letter_spacing: f64,
    word_spacing: f64,
    stretch: f64,
}

struct Painter {
    state: State,
    saved: Vec<State>,
    /// Where the line of text began, and where its next letter goes.
    line: Matrix,
    pen: Matrix,
    runs: Vec<Run>,
    operations: usize,
}

/// Empty if it is no PDF that opens without a password.
pub fn text(bytes: Vec<u8>) -> String {
    let Ok(pdf) = Pdf::new(bytes) else { return String::new() };
    let pages: Vec<String> = pdf.pages().iter().take(MOST_PAGES).map(page).collect();
    pages.join("\n").trim().chars().take(LONGEST).collect()
}

fn page(page: &Page) -> String {
    let unit = Matrix::IDENTITY;
    let state = State {
        transform: unit,
        font: None,
        size: 1.0,
        leading: 0.0,
        letter_spacing: 0.0,
        word_spacing: 0.0,
        stretch: 1.0,
    };
    let mut painter = Painter { state, saved: Vec::new(), line: unit, pen: unit, runs: Vec::new(), operations: 0 };
    painter.paint(page.operations(), page.resources(), 0);
    let annotations = page.raw().get::<Array>("Annots");
    painter.runs.extend(annotations.iter().flat_map(|all| all.iter::<Dict>()).filter_map(|it| filled_in(&it)));
    layout::lines(painter.runs)
}

/// What was typed into a field of a form.
fn filled_in(field: &Dict) -> Option<Run> {
    let value = field.get::<object::String>("V").or_else(|| field.get::<Dict>("Parent")?.get("V"))?;
    let [left, bottom, right, top] = field.get::<[f64; 4]>("Rect")?;
    let text = encoding_rs::WINDOWS_1252.decode(&value).0.into_owned();
    Some(Run { left, right, height: bottom.midpoint(top) - 3.0, size: 10.0, text })
}

impl Painter {
    fn paint(&mut self, mut operations: UntypedIter, resources: &Resources, depth: usize) {
        let mut fonts: HashMap<Vec<u8>, Option<Rc<Font>>> = HashMap::new();
        while let Some(operation) = operations.next().filter(|_| self.operations < MOST_OPERATIONS) {
            self.operations += 1;
            let operands: Vec<&Object> = operation.operands().collect();
            let numbers: Vec<f64> = operands.iter().filter_map(|it| number(it)).collect();
            match (&operation.operator[..], &operands[..], &numbers[..]) {
                (b"q", ..) => self.saved.push(self.state.clone()),
                (b"Q", ..) => self.state = self.saved.pop().unwrap_or(self.state.clone()),
                (b"cm", _, &[a, b, c, d, e, f]) => {
                    self.state.transform = Matrix([a, b, c, d, e, f]).then(self.state.transform)
                }
                (b"BT", ..) => (self.line, self.pen) = (Matrix::IDENTITY, Matrix::IDENTITY),
                (b"Tf", [Object::Name(name), ..], &[size]) => {
                    let load = || resources.get_font(name).map(|font| Rc::new(Font::of(&font)));
                    (self.state.font, self.state.size) =
                        (fonts.entry(name.to_vec()).or_insert_with(load).clone(), size);
                }
                (b"Tc", _, &[spacing]) => self.state.letter_spacing = spacing,
                (b"Tw", _, &[spacing]) => self.state.word_spacing = spacing,
                (b"Tz", _, &[percent]) => self.state.stretch = percent / 100.0,
                (b"TL", _, &[leading]) => self.state.leading = leading,
                (b"Td", _, &[x, y]) => self.start_line(x, y),
                (b"TD", _, &[x, y]) => {
                    self.state.leading = -y;
                    self.start_line(x, y);
                }
                (b"Tm", _, &[a, b, c, d, e, f]) => {
                    self.line = Matrix([a, b, c, d, e, f]);
                    self.pen = self.line;
                }
                (b"T*", ..) => self.start_line(0.0, -self.state.leading),
                (b"Tj", [shown], _) => self.show(shown),
                (b"'" | b"\"", [.., shown], _) => {
                    self.start_line(0.0, -self.state.leading);
                    self.show(shown);
                }
                (b"TJ", [Object::Array(pieces)], _) => pieces.iter::<Object>().for_each(|piece| self.show(&piece)),
                (b"Do", [Object::Name(name)], _) if depth < DEEPEST => {
                    resources.get_x_object(name).into_iter().for_each(|form| self.paint_form(&form, resources, depth));
                }
                _ => {}
            }
        }
    }

    fn paint_form(&mut self, form: &Stream, around: &Resources, depth: usize) {
        let is_form = form.dict().get::<Name>("Subtype").is_some_and(|kind| &*kind == b"Form");
        let Some(content) = is_form.then(|| form.decoded_data().ok()).flatten() else { return };
        let own = form.dict().get::<Dict>("Resources").map(Resources::new);
        let outer = self.state.clone();
        self.state.transform = form.dict().get("Matrix").map_or(Matrix::IDENTITY, Matrix).then(outer.transform);
        self.paint(UntypedIter::new(&content), own.as_ref().unwrap_or(around), depth + 1);
        self.state = outer;
    }

    fn start_line(&mut self, x: f64, y: f64) {
        self.line = Matrix::shift(x, y).then(self.line);
        self.pen = self.line;
    }

    fn advance(&mut self, distance: f64) {
        self.pen = Matrix::shift(distance * self.state.stretch, 0.0).then(self.pen);
    }

    /// A string is drawn, and a number moves the pen back.
    fn show(&mut self, piece: &Object) {
        let State { size, letter_spacing, word_spacing, transform, .. } = self.state;
        match (piece, self.state.font.clone()) {
            (Object::Number(back), _) => self.advance(-back.as_f64() / 1000.0 * size),
            (Object::String(codes), Some(font)) => {
                let (start, mut text) = (self.pen.then(transform), String::new());
                text.extend((!font.has_widths() && self.pen.0 == self.line.0).then_some(' '));
                for (letters, width) in font.glyphs(codes) {
                    self.advance(width * size + letter_spacing + if letters == " " { word_spacing } else { 0.0 });
                    text += &letters;
                }
                self.runs.push(Run::between(start, self.pen.then(transform), size, text));
            }
            _ => {}
        }
    }
}

pub fn number(object: &Object) -> Option<f64> {
    if let Object::Number(number) = object { Some(number.as_f64()) } else { None }
}
