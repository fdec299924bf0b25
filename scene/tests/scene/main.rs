//! The scene crate as its users meet it.

mod assimp;
mod editing;
mod errors;
mod files;
mod frames;
mod gltf;
mod large;
mod obj;
mod odd_models;
mod support;
