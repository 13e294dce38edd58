//! Each call gives what the same call gives in Python's `cv2` of the same version.
#![forbid(unsafe_code)]

mod arrays;
mod geometry;
mod images;
mod learning;
mod numbers;
mod oracle;
