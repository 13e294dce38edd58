//! Asking libclang which pieces do not compile. Against the precompiled headers it takes seconds.

use std::path::Path;

use pontoon_shim::jobs::in_parallel;

use super::blame;
use crate::Result;
use crate::clang::{Diagnostic, Precompiled};
use crate::model::ir::Location;
use crate::shim::{Piece, needed};

/// How many pieces libclang gets at once. An error in a template costs another pass over its batch alone.
const BATCH: usize = 2000;
/// The size of the batches once one error has turned out to hide in several pieces, since each of those costs a pass.
const SMALL_BATCH: usize = 150;

/// The symbol of each piece that is refused, with the message.
type Refused = Vec<(String, String)>;

/// `shared` are the pieces that the others may use.
pub fn screen(precompiled: &Precompiled, shared: &[&Piece], pieces: &[&Piece]) -> Result<Refused> {
    let batches: Vec<&[&Piece]> = pieces.chunks(BATCH).collect();
    let found = in_parallel(&batches, |number, batch| {
        let mut refused = Refused::new();
        screen_batch(&precompiled.numbered(number), shared, batch.to_vec(), &mut refused).map(|()| refused)
    });
    Ok(found.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

fn screen_batch(
    precompiled: &Precompiled,
    shared: &[&Piece],
    mut batch: Vec<&Piece>,
    refused: &mut Refused,
) -> Result<()> {
    let mut has_hidden = false;
    while !batch.is_empty() {
        let is_alive = |piece: &Piece, refused: &Refused| refused.iter().all(|it| it.0 != piece.symbol);
        let alive = shared.iter().copied().filter(|it| is_alive(it, refused));
        let pieces = [needed(alive, &batch), batch.clone()].concat();
        let errors = blame::errors(precompiled, &pieces)?;
        let Some((_, first)) = errors.first() else { break };
        let mut blamed = Vec::from_iter(errors.iter().filter_map(|(piece, error)| Some(((*piece)?, error))));
        if let ([only], true) = (&batch[..], blamed.is_empty()) {
            blamed.push((only, first));
        }
        refused.extend(blamed.iter().map(|(piece, error)| (piece.symbol.clone(), error.message.clone())));
        // A template's error is shown only for the first piece that needs it, and may hide in later ones.
        let hides = |piece: &Piece| {
            blamed.iter().any(|(it, error)| it.symbol == piece.symbol && !precompiled.is_in_source(error))
        };
        let unexplained: Vec<&Diagnostic> =
            errors.iter().filter(|(piece, _)| piece.is_none()).map(|(_, error)| error).collect();
        if unexplained.is_empty() && blamed.iter().all(|(piece, _)| !piece.is_shared) {
            batch.drain(..batch.iter().position(|piece| hides(piece)).unwrap_or(batch.len()));
        }
        batch.retain(|piece| is_alive(piece, refused));
        let hiding = Vec::from_iter(blamed.iter().map(|(piece, _)| *piece).filter(|piece| hides(piece)));
        if !hiding.is_empty() && std::mem::replace(&mut has_hidden, true) && batch.len() > 2 * SMALL_BATCH {
            let mut parts = batch.chunks(SMALL_BATCH);
            return parts.try_for_each(|part| screen_batch(precompiled, shared, part.to_vec(), refused));
        }
        // With the likeliest last, the next pass clears the most.
        batch.sort_by_cached_key(|piece| hiding.iter().map(|other| likeness(piece, other)).max());

        // What a vtable needs fails with no word of the piece, but names the class.
        let (suspects, others): (Vec<&Piece>, Vec<&Piece>) =
            batch.iter().partition(|piece| unexplained.iter().any(|error| names_class(error, piece)));
        let parts = match batch.split_at(batch.len() / 2) {
            _ if !suspects.is_empty() && !others.is_empty() => [suspects, others],
            (left, right) if blamed.is_empty() => [left.to_vec(), right.to_vec()],
            _ => continue,
        };
        return parts.into_iter().try_for_each(|part| screen_batch(precompiled, shared, part, refused));
    }
    Ok(())
}

/// Whether they have one name, and whether they are of one class or class template.
fn likeness(piece: &Piece, other: &Piece) -> (bool, bool) {
    let [name, other_name] = [piece, other].map(|it| it.symbol.rsplit_once('_').map(|(name, _)| name));
    (name == other_name, piece.class.is_some() && piece.class == other.class)
}

fn names_class(error: &Diagnostic, piece: &Piece) -> bool {
    let same = |a: &Location, b: &Location| {
        a.line == b.line && Path::new(&a.file).file_name() == Path::new(&b.file).file_name()
    };
    piece.class.as_ref().is_some_and(|class| error.notes.iter().any(|(place, _)| same(place, class)))
}
