//! Faiss: an inverted-file index beside exact search.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod bindings {
    pontoon::include_bindings!();
}

use std::ffi::CString;

use bindings::faiss::{self, Index, IndexFlatL2, IndexIVFFlat};

const DIMENSIONS: usize = 32;
const STORED: usize = 20_000;
const QUERIES: usize = 200;
const CELLS: usize = 64;
const NEIGHBOURS: usize = 10;

/// Points around 100 centres, always the same.
fn points(count: usize, mut seed: u64) -> Vec<f32> {
    let mut next = move || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 40) as f32 / (1 << 24) as f32
    };
    let centre = |point: usize, axis: usize| ((point % 100 * DIMENSIONS + axis) as f32 * 12.9898).sin();
    (0..count * DIMENSIONS).map(|at| centre(at / DIMENSIONS, at % DIMENSIONS) + next()).collect()
}

fn nearest(index: &Index, queries: &[f32]) -> pontoon::Result<Vec<i64>> {
    let (mut distances, mut labels) = (vec![0.0; QUERIES * NEIGHBOURS], vec![0; QUERIES * NEIGHBOURS]);
    index.search(QUERIES as i64, queries, NEIGHBOURS as i64, &mut distances, &mut labels)?;
    Ok(labels)
}

fn recall(found: &[i64], exact: &[i64]) -> f64 {
    let pairs = found.chunks(NEIGHBOURS).zip(exact.chunks(NEIGHBOURS));
    let hits: usize = pairs.map(|(found, exact)| found.iter().filter(|it| exact.contains(it)).count()).sum();
    hits as f64 / exact.len() as f64
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (stored, queries) = (points(STORED, 1), points(QUERIES, 2));
    let mut flat = IndexFlatL2::new_d(DIMENSIONS as i64)?;
    flat.add(STORED as i64, &stored)?;
    let exact = nearest(&flat, &queries)?;

    let mut quantizer = IndexFlatL2::new_d(DIMENSIONS as i64)?;
    let mut index = IndexIVFFlat::new_quantizer(&mut quantizer, DIMENSIONS, CELLS)?;
    index.train(STORED as i64, &stored)?;
    index.add(STORED as i64, &stored)?;
    // How much one cell finds depends on the BLAS library's rounding.
    let one_cell = recall(&nearest(&index, &queries)?, &exact);
    println!("one cell misses some: {}", one_cell > 0.2 && one_cell < 1.0);
    index.set_nprobe(CELLS);
    println!("recall with all {CELLS} cells: {:.3}", recall(&nearest(&index, &queries)?, &exact));

    let folder = tempfile::tempdir()?;
    let file = CString::new(folder.path().join("points.index").into_os_string().into_encoded_bytes())?;
    faiss::write_index(&index, &file)?;
    let again = faiss::read_index(&file)?.ok_or("no index")?;
    println!(
        "read back: {} points, recall {:.3}",
        again.ntotal(),
        recall(&nearest(&again, &queries)?, &exact)
    );
    println!("{}", nearest(&again, &queries[1..]).unwrap_err());
    Ok(())
}
