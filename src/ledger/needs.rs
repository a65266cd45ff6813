//! Which of a project's items need which. Each question takes one walk, however long the chains, and cycles do no harm.

use foldhash::{HashMap, HashSet};

use crate::config::Config;

/// What each item needs directly, by its id.
pub struct Needs<'a>(HashMap<&'a str, &'a [String]>);

impl<'a> Needs<'a> {
    pub fn of(config: &'a Config, project: Option<&str>) -> Needs<'a> {
        let items = project.and_then(|id| config.project(id)).into_iter().flat_map(|project| &project.items);
        Needs(items.filter(|item| !item.needs.is_empty()).map(|item| (item.id.as_str(), &item.needs[..])).collect())
    }

    fn direct(&self, item: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.0.get(item).copied().unwrap_or_default().iter().map(String::as_str)
    }

    /// Every other item that one needs, the nearest first.
    pub fn all(&self, item: &str) -> Vec<&'a str> {
        let mut seen = HashSet::from_iter([item]);
        let mut all: Vec<&str> = self.direct(item).filter(|id| seen.insert(id)).collect();
        let mut next = 0;
        while let Some(&needed) = all.get(next) {
            all.extend(self.direct(needed).filter(|id| seen.insert(id)));
            next += 1;
        }
        all
    }

    /// For each item, the first of these others that needs it, directly or not.
    pub fn first_to_need(&self, items: impl Iterator<Item = &'a str>) -> HashMap<&'a str, &'a str> {
        // In a cycle an item is reached from itself, which does not count, so each is open to two.
        let mut reached_from: HashMap<&str, Vec<&str>> = HashMap::default();
        for item in items {
            let mut stack = vec![item];
            while let Some(needed) = stack.pop() {
                let from = reached_from.entry(needed).or_default();
                if from.len() < 2 && !from.contains(&item) {
                    from.push(item);
                    stack.extend(self.direct(needed));
                }
            }
        }
        let other = |(needed, from): (&'a str, Vec<&'a str>)| Some((needed, *from.iter().find(|&&id| id != needed)?));
        reached_from.into_iter().filter_map(other).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn needs<'a>(ids: &'a [String], lists: &'a [Vec<String>]) -> Needs<'a> {
        Needs(ids.iter().map(String::as_str).zip(lists.iter().map(Vec::as_slice)).collect())
    }

    #[test]
    fn a_chain_of_fifty_thousand_items_is_walked_once() {
        let ids: Vec<String> = (0..50_000).map(|nth| nth.to_string()).collect();
        let lists: Vec<Vec<String>> = ids[1..].iter().map(|next| vec![next.clone()]).collect();
        let needs = needs(&ids, &lists);
        assert_eq!(needs.all("0"), ids[1..]);
        let first = needs.first_to_need(ids.iter().map(String::as_str));
        assert!(ids[1..].iter().all(|id| first[id.as_str()] == "0"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn one_walk_finds_what_a_walk_from_each_item_does(
            lists in prop::collection::vec(prop::collection::vec("[0-5]", 0..3), 6),
            asked in prop::collection::vec("[0-5]", 0..6),
        ) {
            let ids: Vec<String> = (0..6).map(|nth| nth.to_string()).collect();
            let needs = needs(&ids, &lists);
            let first = needs.first_to_need(asked.iter().map(String::as_str));
            for id in &ids {
                let expected = asked.iter().map(String::as_str).find(|item| needs.all(item).contains(&id.as_str()));
                prop_assert_eq!(first.get(id.as_str()).copied(), expected);
            }
        }
    }
}
