//! Puts a page's scattered runs of text into lines, so that a label and its amount stand together.

use unicode_normalization::UnicodeNormalization;

/// As shares of the size of the letters: the least gap between words, the least between cells, and how far apart in
/// height two runs of one line may be.
const WORD_GAP: f64 = 0.15;
const CELL_GAP: f64 = 1.5;
const SAME_LINE: f64 = 0.5;

/// An affine map, with its numbers in PDF's order.
#[derive(Clone, Copy)]
pub struct Matrix(pub [f64; 6]);

/// Its place is measured along and across its own baseline, so a page that is turned reads like any other.
pub struct Run {
    pub left: f64,
    pub right: f64,
    pub height: f64,
    pub size: f64,
    pub text: String,
}

impl Matrix {
    pub const IDENTITY: Matrix = Matrix::shift(0.0, 0.0);

    pub const fn shift(x: f64, y: f64) -> Matrix {
        Matrix([1.0, 0.0, 0.0, 1.0, x, y])
    }

    pub fn then(self, next: Matrix) -> Matrix {
        let ([a, b, c, d, x, y], [na, nb, nc, nd, nx, ny]) = (self.0, next.0);
        Matrix([
            a * na + b * nc,
            a * nb + b * nd,
            c * na + d * nc,
            c * nb + d * nd,
            x * na + y * nc + nx,
            x * nb + y * nd + ny,
        ])
    }
}

impl Run {
    pub fn between(start: Matrix, end: Matrix, size: f64, text: String) -> Run {
        let ([a, b, c, d, x, y], [.., end_x, end_y]) = (start.0, end.0);
        let (sin, cos) = b.atan2(a).sin_cos();
        let size = (size * c.hypot(d)).abs();
        Run { left: x * cos + y * sin, right: end_x * cos + end_y * sin, height: y * cos - x * sin, size, text }
    }
}

pub fn lines(mut runs: Vec<Run>) -> String {
    runs.retain(|run| !run.text.is_empty());
    runs.sort_by(|one, other| other.height.total_cmp(&one.height));
    let is_level = |above: &Run, below: &Run| above.height - below.height < SAME_LINE * above.size.min(below.size);
    let lines: Vec<String> = runs.chunk_by_mut(is_level).map(line).filter(|line| !line.is_empty()).collect();
    lines.join("\n")
}

fn line(runs: &mut [Run]) -> String {
    runs.sort_by(|one, other| one.left.total_cmp(&other.left));
    let mut line = String::new();
    let mut last: Option<&Run> = None;
    for run in &*runs {
        if let Some(last) = last {
            // Some programs make bold type by drawing it twice.
            if last.text == run.text && run.left - last.left < 0.1 * run.size {
                continue;
            }
            let gap = (run.left - last.right) / run.size;
            line += if gap > CELL_GAP {
                " | "
            } else if !(-0.5..=WORD_GAP).contains(&gap) {
                " "
            } else {
                ""
            };
        }
        line += &run.text;
        last = Some(run);
    }
    // Ligatures become their letters.
    let plain: String = line.nfkc().filter(|letter| letter.is_whitespace() || !letter.is_control()).collect();
    plain.split_whitespace().collect::<Vec<_>>().join(" ").trim_matches([' ', '|']).to_owned()
}
