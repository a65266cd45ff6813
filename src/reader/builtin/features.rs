//! The numbers that describe a message or an option to a scorer.

/// The names only guard against weights that were fitted to other features, and keeping them is slow.
pub const ARE_NAMED: bool = cfg!(any(debug_assertions, feature = "training"));
/// More than any option has.
const ROOM: usize = 144;

pub struct Features {
    pub names: Vec<&'static str>,
    pub values: Vec<f32>,
}

impl Default for Features {
    fn default() -> Features {
        Features { names: Vec::new(), values: Vec::with_capacity(ROOM) }
    }
}

impl Features {
    /// With room for more.
    pub fn copy(&self) -> Features {
        let mut copy = Features { names: self.names.clone(), ..Features::default() };
        copy.values.extend_from_slice(&self.values);
        copy
    }

    #[inline]
    pub fn value(&mut self, name: &'static str, value: f32) -> &mut Features {
        if ARE_NAMED {
            self.names.push(name);
        }
        self.values.push(value);
        self
    }

    pub fn values(&mut self, name: &'static str, values: impl IntoIterator<Item = f32>) -> &mut Features {
        values.into_iter().fold(self, |features, value| features.value(name, value))
    }

    #[inline]
    pub fn flag(&mut self, name: &'static str, holds: bool) -> &mut Features {
        self.value(name, holds.into())
    }

    pub fn flags(&mut self, name: &'static str, each: impl IntoIterator<Item = bool>) -> &mut Features {
        self.values(name, each.into_iter().map(f32::from))
    }

    pub fn count(&mut self, name: &'static str, count: usize) -> &mut Features {
        self.value(name, damped(count as f32))
    }

    /// 1 for the first place, less for each later one, and 0 for none.
    pub fn place(&mut self, name: &'static str, place: Option<usize>) -> &mut Features {
        self.value(name, place.map_or(0.0, |place| (place as f32 + 1.0).recip()))
    }

    /// 1 for just now, falling to 0 for two months ago or never.
    pub fn recency(&mut self, name: &'static str, minutes: Option<i64>) -> &mut Features {
        self.value(name, minutes.map_or(0.0, |minutes| (1.0 - damped(minutes as f32 / 5.0) / 10.0).max(0.0)))
    }
}

/// 0 for nothing, and growing ever more slowly.
pub fn damped(amount: f32) -> f32 {
    if amount > 0.0 { (1.0 + amount).ln() } else { 0.0 }
}
