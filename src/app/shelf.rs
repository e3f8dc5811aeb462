//! The creatures that the user has kept, each with its picture in the store.

use serde::{Deserialize, Serialize};

use super::store::{self, Store};

const GROUP: &str = "shelf";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Specimen {
    pub name: String,
    pub world: String,
    /// The run that it is from.
    pub origin: String,
    /// As [`super::creature_file`] writes it.
    pub table: String,
    pub kept: u64,
}

/// What the shelf's panel asks for. A text is a specimen's name in the store.
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    /// The selected creature.
    Keep,
    /// So that each click drops in a copy.
    Take(String),
    /// One copy, into the middle of the picture.
    Drop(String),
    Rename(String, String),
    Save(String),
    Remove(String),
    /// The one that was last removed.
    PutBack,
}

#[derive(Default)]
pub struct Shelf {
    /// Newest first.
    pub specimens: Vec<(String, Specimen)>,
    /// The last one, with its picture.
    pub removed: Option<(Specimen, Option<Vec<u8>>)>,
}

impl Shelf {
    pub fn open(store: &Store) -> Self {
        let mut shelf = Self { specimens: store.records(GROUP), removed: None };
        shelf.sort();
        shelf
    }

    fn sort(&mut self) {
        self.specimens.sort_by_key(|(_, specimen)| std::cmp::Reverse(specimen.kept));
    }

    pub fn get(&self, key: &str) -> Option<&Specimen> {
        self.specimens.iter().find(|(own, _)| own == key).map(|(_, specimen)| specimen)
    }

    /// Returns its name in the store.
    pub fn add(&mut self, store: &mut Store, specimen: Specimen) -> String {
        let key = store::name_for(GROUP, &format!("{}{}", specimen.kept, specimen.table));
        store.put_record(&key, &specimen);
        self.specimens.retain(|(own, _)| *own != key);
        self.specimens.push((key.clone(), specimen));
        self.sort();
        key
    }

    pub fn rename(&mut self, store: &mut Store, key: &str, name: String) {
        if let Some((_, specimen)) = self.specimens.iter_mut().find(|(own, _)| own == key) {
            specimen.name = name;
            store.put_record(key, specimen);
        }
    }

    pub fn remove(&mut self, store: &mut Store, key: &str) {
        let Some(place) = self.specimens.iter().position(|(own, _)| own == key) else { return };
        let picture = store.picture(key).map(<[u8]>::to_vec);
        self.removed = Some((self.specimens.remove(place).1, picture));
        store.remove_record(key);
    }

    pub fn put_back(&mut self, store: &mut Store) {
        let Some((specimen, picture)) = self.removed.take() else { return };
        let key = self.add(store, specimen);
        picture.into_iter().for_each(|png| store.put_picture(&key, png));
    }
}
