//! Names that are compared without regard to letter case, in any alphabet.

use std::collections::HashMap;

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_uppercase)
}

/// Whether two names are the same but for letter case.
pub fn alike(one: &str, other: &str) -> bool {
    folded(one).eq(folded(other))
}

/// Finds values by a name in any letter case, in a time that does not grow with their number.
pub struct NameIndex<T>(HashMap<String, Vec<T>>);

impl<T> NameIndex<T> {
    /// The values whose names are [`alike`] this one, in the order that they were given.
    pub fn get(&self, name: &str) -> &[T] {
        self.0.get(&String::from_iter(folded(name))).map_or(&[], Vec::as_slice)
    }
}

impl<N: AsRef<str>, T> FromIterator<(N, T)> for NameIndex<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(named: I) -> Self {
        let mut index = HashMap::<_, Vec<T>>::new();
        for (name, value) in named {
            index.entry(folded(name.as_ref()).collect()).or_default().push(value);
        }
        Self(index)
    }
}
