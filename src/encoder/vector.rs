//! Sums over the vectors that models give.

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Sixteen sums at once, because the compiler may not reorder one.
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<16>(), b.as_chunks::<16>(), [0.0; 16]);
    for (a, b) in a.iter().zip(b) {
        (0..16).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

/// The vector at length 1.
pub fn unit(vector: &[f32]) -> Vec<f32> {
    let length = dot(vector, vector).sqrt().max(f32::EPSILON);
    vector.iter().map(|value| value / length).collect()
}
