//! Finds things by id. All kinds of thing share one space of names.

use twe_script::{Code, Diagnostic, Id, same_name};

use crate::{Plane, Stage, ThingId};

/// `cell[3]` as `cell` and 3.
fn indexed(name: &str) -> Option<(&str, usize)> {
    let (name, index) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((name, index.trim().parse().ok()?))
}

impl Stage {
    /// The thing with this id, or all of its copies.
    pub fn find(&self, id: &Id) -> Result<Vec<ThingId>, Box<Diagnostic>> {
        let all: Vec<_> = self.ids().collect();
        let name = id.name.trim();
        let found = Some(self.search(name, &all)).filter(|found| !found.is_empty());
        let found = found.unwrap_or_else(|| self.search(name.trim_start_matches('#'), &all));
        let Some(first) = found.first() else { return Err(self.unknown(id).into()) };
        let are_copies =
            found.iter().all(|other| self[*other].copy.is_some() && self[*other].source == self[*first].source);
        if found.len() == 1 || are_copies {
            return Ok(found);
        }
        let holder = self.lineage(*first).skip(1).find_map(|outer| self[outer].name.as_ref());
        let hint = match holder {
            Some(holder) => format!("give each its own, or say which, as in `{holder}.{name}`"),
            None => "give each its own".into(),
        };
        Err(id.at.error(Code::BadValue, format!("several things have the id `{name}`")).hint(hint).into())
    }

    /// The first of [`Self::find`]'s.
    pub fn find_one(&self, id: &Id) -> Result<ThingId, Box<Diagnostic>> {
        Ok(self.find(id)?[0])
    }

    fn search(&self, name: &str, among: &[ThingId]) -> Vec<ThingId> {
        let is_like = |known: &Option<String>| known.as_ref().is_some_and(|known| same_name(known, name));
        let tests: [&dyn Fn(&ThingId) -> bool; 3] =
            [&|id| self[*id].name.as_deref() == Some(name), &|id| is_like(&self[*id].name), &|id| {
                is_like(&self[*id].alias)
            }];
        let matches = tests.map(|test| among.iter().copied().filter(test));
        if let Some(found) = matches.into_iter().map(Vec::from_iter).find(|found| !found.is_empty()) {
            return found;
        }
        if let Some((outer, inner)) = name.split_once('.') {
            let holders = self.search(outer, among);
            let inside: Vec<_> = holders.into_iter().flat_map(|holder| self.family(holder).split_off(1)).collect();
            return self.search(inner, &inside);
        }
        let Some((name, index)) = indexed(name) else { return Vec::new() };
        Vec::from_iter(self.members(&self.search(name, among)).get(index).copied())
    }

    /// What an index counts: the copies of a thing, or else what it holds.
    fn members<'a>(&'a self, found: &'a [ThingId]) -> &'a [ThingId] {
        match found {
            [only] if self[*only].copy.is_none() => &self[*only].children,
            _ => found,
        }
    }

    fn unknown(&self, id: &Id) -> Diagnostic {
        let error = id.at.error(Code::UnknownName, format!("nothing in this scene has the id `{}`", id.name));
        let all: Vec<_> = self.ids().collect();
        let count = indexed(&id.name).map_or(0, |(name, _)| self.members(&self.search(name, &all)).len());
        if count > 0 {
            return error.hint(format!("they are numbered from [0] to [{}]", count - 1));
        }
        let labelled = self.things().iter().filter(|thing| thing.parent.is_some() || thing.plane == Plane::Cast);
        let aliases = labelled.filter(|thing| thing.name.is_none()).filter_map(|thing| thing.alias.as_deref());
        let names = self.things().iter().filter_map(|thing| thing.name.as_deref());
        let names: std::collections::BTreeSet<_> = names.chain(aliases).collect();
        let error = error.hint("give a layer or an SVG element that `id`; a thing from the scene before needs `keep`");
        error.suggest(id.name.rsplit('.').next().unwrap_or_default(), names)
    }
}
